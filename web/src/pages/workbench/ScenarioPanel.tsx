import { lazy, type ReactElement, Suspense } from "react";
import { useShallow } from "zustand/react/shallow";
import { useSessionState } from "../../session/context.ts";
import { problemsOf } from "../../session/state.ts";
import { ErrorBoundary } from "../../ui/ErrorBoundary.tsx";
import { useWorkspaceState } from "../../workspace/context.ts";
import { ProblemNote } from "../../workspace/ProblemNote.tsx";
import { TryButtons } from "../../workspace/try/TryButtons.tsx";
import { LessonMenu } from "./lesson/LessonMenu.tsx";
import { Machine } from "./settings/Machine.tsx";

const ScriptEditor = lazy(() => import("../../workspace/script/ScriptEditor.tsx"));

const MOST_PROBLEMS = 5;

export function ScenarioPanel(): ReactElement {
  const script = useWorkspaceState(({ work }) => work?.scenario.script);
  // The editor is the largest download after the core, so it waits until the core has answered.
  const reviewed = useSessionState(({ review, fault }) => review !== null || fault !== null);
  const problems = useSessionState(
    useShallow((state) => problemsOf(state).filter(({ site }) => site.in === "script")),
  );
  const plain = <pre className="script-plain">{script}</pre>;
  return (
    <section className="scenario-panel panel" aria-label="Scenario">
      <Machine />
      <div className="panel-head">
        <h2>Script</h2>
        <LessonMenu />
      </div>
      <div className="script-box">
        <ErrorBoundary>
          <Suspense fallback={plain}>{reviewed ? <ScriptEditor /> : plain}</Suspense>
        </ErrorBoundary>
      </div>
      {problems.length > 0 && (
        <div className="script-problems" role="group" aria-label="Script problems" tabIndex={0}>
          {problems.slice(0, MOST_PROBLEMS).map((problem, index) => (
            <ProblemNote key={index} problem={problem} />
          ))}
        </div>
      )}
      <TryButtons />
    </section>
  );
}
