import { type ReactElement, useEffect, useMemo, useState } from "react";
import { formatLink } from "../../client/link.ts";
import { describeProblem } from "../../client/problem.ts";
import type { Lessons } from "../../course/course.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { SessionStage } from "../../player/SessionStage.tsx";
import { BACK_KEYS, NEXT_KEYS } from "../../present/clicker.tsx";
import { useSession, useSessionState } from "../../session/context.ts";
import type { Hands } from "../../session/hands.ts";
import { anchorOnScreen, isAtEnd, problemsOf } from "../../session/state.ts";
import { Prose } from "../../ui/Prose.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { useView } from "../../ui/view.ts";
import { type Answer, scoreOf } from "./answers.ts";
import { linkInto, type OpenLesson } from "./arrival.ts";
import { Experiment } from "./Experiment.tsx";
import { Guide } from "./Guide.tsx";
import { LessonTools } from "./LessonTools.tsx";
import { lessonScenes, Moves } from "./moves.ts";
import { PartDetails } from "./PartDetails.tsx";
import { keepProgress, markFinished, type Picks, readProgress } from "./progress.ts";
import { StepBar } from "./StepBar.tsx";
import { scrollSummary, Summary } from "./Summary.tsx";
import { useAnswers } from "./useAnswers.ts";
import { useExperiment } from "./useExperiment.ts";
import { type Running, useLessonRun } from "./useLessonRun.ts";

interface LessonProps {
  lesson: OpenLesson;
  lessons: Lessons;
}

export function Lesson({ lesson, lessons }: LessonProps): ReactElement {
  const running = useLessonRun(lesson);
  const isReady = useSessionState(({ run }) => run !== null && run.scenario === running?.scenario);
  const problem = useSessionState((state) =>
    state.review?.scenario === running?.scenario && (isReady || state.review?.problems.length)
      ? problemsOf(state)[0]
      : undefined,
  );
  const refusal = problem && describeProblem(problem);
  const title = lesson.scenario.title || "Untitled lesson";
  const session = useSession();
  const { hands, lines, leave } = useExperiment(running?.scenario);
  const pauseAndLink = (): Promise<string> => {
    session.pause();
    const link = linkInto(lesson, lesson.variant, anchorOnScreen(session.state));
    return Promise.resolve(formatLink(link, location.href));
  };
  return (
    <>
      <title>{`${title} · Offchip`}</title>
      <AppHeader makeLink={pauseAndLink}>
        {running && <LessonTools lesson={lesson} running={running} />}
      </AppHeader>
      {lines ? (
        <Experiment {...{ title, lines, hands }} onLeave={leave} />
      ) : running && isReady && !refusal ? (
        <Playing {...{ lesson, lessons, running, hands }} />
      ) : (
        <main className="placeholder">
          <h1>{title}</h1>
          {refusal ? (
            <p role="alert">
              This lesson cannot run. {refusal.place && `${refusal.place}: `}
              <Prose text={`${refusal.cause} ${refusal.fix}`} /> Open it in the workbench to mend
              it.
            </p>
          ) : (
            <p>Starting the machine…</p>
          )}
        </main>
      )}
    </>
  );
}

function Playing(props: LessonProps & { running: Running; hands: Hands }): ReactElement {
  const { lesson, lessons, running, hands } = props;
  const session = useSession();
  const run = useSessionState((state) => state.run);
  const isOver = useSessionState((state) => state.step > 0 && isAtEnd(state));
  const isDrawing = useSessionState(({ step, frame, playing }) => !playing && frame?.step !== step);
  const scenes = useMemo(() => lessonScenes(run, Boolean(running.variant)), [run, running]);
  const moves = useMemo(() => new Moves(session, scenes), [session, scenes]);
  const scene = useSessionState(({ step }) => scenes.findLast(({ first }) => first <= step));
  const answers = useAnswers();
  const answer = answers?.find(({ question }) => question.line === scene?.spoken?.line);

  const [picks, setPicks] = useState(() => readProgress(lesson).picks);
  /** Only a first try counts. */
  const [retries, setRetries] = useState<Partial<Picks>>({});
  const keep = (changed: Picks): void => {
    setPicks(changed);
    keepProgress(lesson, { picks: changed });
  };
  const pick = ({ question, step }: Answer, choice: string | undefined): void => {
    if (choice === undefined || !scene || session.state.step >= step) return;
    if (question.line in retries) setRetries({ ...retries, [question.line]: choice });
    else keep({ ...picks, [question.line]: choice });
    session.playTo(scene.last);
  };
  const retry = ({ question }: Answer): void => {
    setRetries({ ...retries, [question.line]: undefined });
    if (scene) session.seek(scene.first);
  };
  const restart = (): void => {
    keep({});
    setRetries({});
    session.seek(0);
  };
  useEffect(() => {
    if (isOver && lesson.name) markFinished(lesson.name);
  }, [isOver, lesson]);
  useEffect(() => {
    if (isOver && answers) keepProgress(lesson, { score: scoreOf(answers, picks) });
  }, [isOver, lesson, answers, picks]);
  // Outside a show, the up and down arrows are left to scroll.
  const isShow = useView() === "present";
  useShortcuts([
    {
      keys: isShow ? NEXT_KEYS : ["→", "PageDown"],
      label: "Next",
      run: () => (isOver && scrollSummary(1)) || moves.next(),
    },
    {
      keys: isShow ? BACK_KEYS : ["←", "PageUp"],
      label: "Back",
      run: () => (isOver && scrollSummary(-1)) || moves.back(),
    },
    { keys: ["Shift+→", "."], label: "Step forward", run: () => moves.stepForward() },
    { keys: ["Shift+←", ","], label: "Step back", run: () => moves.stepBack() },
    {
      keys: ["D"],
      label: "Key steps or all steps",
      run: () => session.setKeyed(!session.state.keyed),
    },
    { keys: ["Space", "K"], label: "Play or pause", run: () => isOver || moves.togglePlay() },
    ...(answer?.choices ?? []).map((choice, index) => ({
      keys: [String(index + 1)],
      label: choice,
      run: () => answer && pick(answer, choice),
    })),
  ]);

  return (
    <main className="lesson" data-over={isOver || undefined} aria-busy={isDrawing}>
      <Guide
        {...{ lesson, lessons, scenes, answers, moves, isOver }}
        picks={{ ...picks, ...retries }}
        variant={running.variant}
        scene={isOver ? undefined : scene}
        onPick={pick}
        onRetry={retry}
      />
      {isOver ? (
        <Summary {...{ lesson, running, picks }} answers={answers ?? []} onRestart={restart} />
      ) : (
        <>
          <SessionStage hands={hands} hints={false} />
          <StepBar scene={scene} moves={moves} />
          <PartDetails />
        </>
      )}
    </main>
  );
}
