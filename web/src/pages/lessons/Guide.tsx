import { ArrowLeft, ArrowRight, FastForward } from "lucide-react";
import { type ReactElement, useEffect, useRef } from "react";
import { formatLink, LAB, lessonLink, LESSONS } from "../../client/link.ts";
import { CHAPTERS, COURSE, type Lessons } from "../../course/course.ts";
import { useSessionState } from "../../session/context.ts";
import type { Scene, Variant } from "../../session/scenes.ts";
import { isComputing } from "../../session/state.ts";
import { Button } from "../../ui/Button.tsx";
import { Prose } from "../../ui/Prose.tsx";
import type { Answer } from "./answers.ts";
import { labLink, linkInto, type OpenLesson } from "./arrival.ts";
import { Choices } from "./Choices.tsx";
import { minutesOf } from "./examine.ts";
import type { Moves } from "./moves.ts";
import { Narration } from "./Narration.tsx";
import { Needs } from "./Needs.tsx";
import { type Picks, readProgress } from "./progress.ts";
import { Readouts } from "./Readouts.tsx";

interface GuideProps {
  lesson: OpenLesson;
  lessons: Lessons;
  variant: Variant | undefined;
  scenes: Scene[];
  /** None at the opening and at the summary. */
  scene: Scene | undefined;
  isOver: boolean;
  answers: Answer[] | null;
  picks: Partial<Picks>;
  moves: Moves;
  onPick: (answer: Answer, choice: string) => void;
  onRetry: (answer: Answer) => void;
}

const MOST_COMMANDS = 4;

/** What a scene says. Narration might be untrue of a variant, which names its commands instead. */
function wordsOf({ spoken, commands }: Scene, variant: Variant | undefined): string {
  if (spoken && (spoken.kind === "ask" || !variant)) return spoken.text;
  const named = commands.slice(0, MOST_COMMANDS).map(({ text }) => `\`${text}\``);
  const others = commands.length - named.length;
  return `The script runs ${named.join(", ")}${others > 0 ? ` and ${others} more` : ""}.`;
}

/** The lesson's words: what was said so far, the present scene, and the way on. */
export function Guide(props: GuideProps): ReactElement {
  const { lesson, variant, scenes, scene, isOver, answers, picks, moves, onPick } = props;
  const chapter = CHAPTERS.find(({ lessons }) => lessons.some(({ name }) => name === lesson.name));
  const reached = isOver ? scenes.length : scene ? scenes.indexOf(scene) : 0;
  const answerOf = ({ spoken }: Scene): Answer | undefined =>
    answers?.find(({ question }) => question.line === spoken?.line);
  const answer = scene && answerOf(scene);
  const revealed = useSessionState(({ frame }) => (frame?.step ?? 0) >= (answer?.step ?? Infinity));
  const story = useRef<HTMLDivElement>(null);
  const now = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [box, present] = [story.current, now.current];
    if (box && present) box.scrollTop = revealed ? box.scrollHeight : present.offsetTop;
  }, [scene, isOver, answer, revealed]);

  return (
    <section className="guide panel" aria-label="Lesson">
      <div className="guide-head">
        {lesson.link.params?.from === LAB ? (
          <a className="eyebrow" href={labLink(lesson)}>
            Back to the lab
          </a>
        ) : (
          <a className="eyebrow" href={formatLink({ page: LESSONS })}>
            All lessons{chapter && <span> / {chapter.title}</span>}
          </a>
        )}
        <h1>{lesson.scenario.title || "Untitled lesson"}</h1>
        {variant && (
          <p className="guide-variant">
            Variant: <strong>{variant.label}</strong>.{" "}
            <a href={formatLink(linkInto(lesson, 0, "end"))}>Back to the lesson</a>
          </p>
        )}
        <progress
          className="progress-line"
          aria-label="Progress"
          max={scenes.length + 1}
          value={scene || isOver ? reached + 1 : 0}
        />
      </div>
      <div className="guide-story" ref={story} tabIndex={0} role="group" aria-label="Story">
        <ol className="guide-past">
          {scenes.slice(0, reached).map((past) => (
            <li key={past.first}>
              <button type="button" title="Go back to this" onClick={() => moves.enter(past)}>
                <Prose text={wordsOf(past, variant)} /> <strong>{answerOf(past)?.right}</strong>
              </button>
            </li>
          ))}
        </ol>
        <div className="guide-now" ref={now}>
          <p className="narration" role="status" aria-label="Narration">
            {scene?.spoken?.kind === "ask" && <span className="eyebrow">What happens next? </span>}
            {scene ? <Narration text={wordsOf(scene, variant)} /> : !isOver && <Theme {...props} />}
          </p>
          {!scene && !isOver && <Opening {...props} />}
          {answer && (
            <Choices
              {...{ answer, revealed }}
              picked={picks[answer.question.line]}
              onPick={(choice) => onPick(answer, choice)}
              onRetry={() => props.onRetry(answer)}
            />
          )}
          {scene && <Readouts keys={scene.metrics} />}
        </div>
      </div>
      <Onward {...props} />
    </section>
  );
}

function Theme({ lesson, variant, answers }: GuideProps): ReactElement {
  const question = COURSE.find(({ name }) => name === lesson.name)?.question;
  const text = variant
    ? "The same script runs on a changed machine. Which of your answers change?"
    : (question ??
      `Follow the machine${answers?.length ? ", and predict what it will do" : " step by step"}.`);
  return <Narration text={text} />;
}

function Opening({ lesson, lessons, answers, variant }: GuideProps): ReactElement {
  const entry = COURSE.find(({ name }) => name === lesson.name);
  const run = useSessionState((state) => (isComputing(state) ? null : state.run));
  const { at } = readProgress(lesson);
  const count = answers?.length ?? 0;
  const questions = count === 1 ? "one question" : `${count} questions`;
  return (
    <>
      <p className="muted">
        {run && `About ${minutesOf(run)} min${count > 0 ? `, with ${questions}` : ""}. `}Underlined
        words explain themselves, and any part of the machine opens when you pick it.
      </p>
      {variant && (
        <p className="muted">
          {Object.entries(variant.set).map(([key, value]) => (
            <code key={key}>{`${key} = ${value} `}</code>
          ))}
        </p>
      )}
      {at && (
        <p>
          <a href={formatLink(linkInto(lesson, lesson.variant, at))}>
            Go on from where you stopped
          </a>
        </p>
      )}
      {entry && !variant && <Needs entry={entry} lessons={lessons} />}
    </>
  );
}

function Onward({ lesson, lessons, scene, isOver, moves }: GuideProps): ReactElement {
  const phase = useSessionState((state) => {
    const { step, playing } = state;
    if (isComputing(state)) return "computing";
    if (!scene || step >= scene.last) return "done";
    return step === scene.first && !playing ? "waiting" : "under way";
  });
  const index = COURSE.findIndex(({ name }) => name === lesson.name);
  const following = index < 0 ? undefined : COURSE[index + 1];
  const onward = following
    ? { href: lessonLink(following.name), label: `Next: ${lessons.get(following.name)?.title}` }
    : lesson.link.params?.from === LAB
      ? { href: labLink(lesson), label: "Mend the design" }
      : { href: formatLink({ page: LESSONS }), label: "All lessons" };
  const label = {
    done: scene ? "Next" : "Start",
    waiting: "Show me",
    "under way": "Skip ahead",
    computing: "Preparing the run…",
  };
  return (
    <div className="guide-onward">
      <Button icon={ArrowLeft} aria-disabled={!scene && !isOver} onClick={() => moves.back()}>
        Back
      </Button>
      {isOver ? (
        <a className="button" data-tone="primary" href={onward.href}>
          <span>{onward.label}</span>
          <ArrowRight aria-hidden />
        </a>
      ) : (
        <Button tone={phase === "done" ? "primary" : "plain"} onClick={() => moves.next()}>
          {label[phase]}
          {phase === "under way" ? <FastForward aria-hidden /> : <ArrowRight aria-hidden />}
        </Button>
      )}
    </div>
  );
}
