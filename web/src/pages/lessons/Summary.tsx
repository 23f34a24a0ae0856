import { Check, RotateCcw } from "lucide-react";
import { lazy, type ReactElement, Suspense } from "react";
import { COURSE } from "../../course/course.ts";
import { Button } from "../../ui/Button.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { type Answer, scoreOf } from "./answers.ts";
import type { OpenLesson } from "./arrival.ts";
import { LessonTools } from "./LessonTools.tsx";
import type { Picks } from "./progress.ts";
import type { Running } from "./useLessonRun.ts";
import { Variants } from "./Variants.tsx";
import "./summary.css";

const ClosingTable = lazy(() => import("./ClosingTable.tsx"));

interface SummaryProps {
  lesson: OpenLesson;
  running: Running;
  answers: Answer[];
  picks: Picks;
  onRestart: () => void;
}

/** Turns a page of it, for a clicker. False if there is no more that way. */
export function scrollSummary(direction: 1 | -1): boolean {
  const box = document.querySelector(".summary");
  const before = box?.scrollTop;
  box?.scrollBy(0, direction * box.clientHeight * 0.8);
  return box?.scrollTop !== before;
}

export function Summary({
  lesson,
  running,
  answers,
  picks,
  onRestart,
}: SummaryProps): ReactElement {
  const score = scoreOf(answers, picks);
  const matrix = COURSE.find(({ name }) => name === lesson.name)?.matrix;
  return (
    <section className="summary panel" aria-label="Summary" tabIndex={0}>
      <h2>
        {score.tried > 0 ? `You predicted ${score.right} of ${score.tried}` : "That is the lesson"}
      </h2>
      <ul className="summary-answers">
        {answers.map(({ question, right }) => {
          const picked = picks[question.line];
          const verdict = picked === undefined ? "neutral" : picked === right ? "good" : "bad";
          return (
            <li key={question.line} data-verdict={verdict}>
              <span>
                <Prose text={question.text} />
              </span>
              <strong>
                {verdict === "good" && <Check role="img" aria-label="You were right:" />}
                {right}
              </strong>
              {verdict === "bad" && <small>You chose: {picked}</small>}
            </li>
          );
        })}
      </ul>
      <Variants lesson={lesson} />
      <Suspense>{matrix && <ClosingTable title={matrix} />}</Suspense>
      <div className="actions">
        <Button icon={RotateCcw} onClick={onRestart}>
          Start again
        </Button>
        <LessonTools lesson={lesson} running={running} />
      </div>
    </section>
  );
}
