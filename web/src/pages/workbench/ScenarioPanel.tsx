import type { ReactElement } from "react";
import { useShallow } from "zustand/react/shallow";
import { useSessionState } from "../../session/context.ts";
import { problemsOf } from "../../session/state.ts";
import { ErrorBoundary } from "../../ui/ErrorBoundary.tsx";
import { later } from "../../ui/later.tsx";
import { useWorkspaceState } from "../../workspace/context.ts";
import { ProblemNote } from "../../workspace/ProblemNote.tsx";
import { TryButtons } from "../../workspace/try/TryButtons.tsx";
import { LessonMenu } from "./lesson/LessonMenu.tsx";
import { Unanswered } from "./lesson/Unanswered.tsx";
import { UnknownParts } from "./lesson/UnknownParts.tsx";
import { Machine } from "./settings/Machine.tsx";

const ScriptEditor = later(
  async () => (await import("../../workspace/script/ScriptEditor.tsx")).default,
  PlainScript,
);

const MOST_PROBLEMS = 5;

function PlainScript(): ReactElement {
  const script = useWorkspaceState(({ work }) => work?.scenario.script);
  return <pre className="script-plain">{script}</pre>;
}

export function ScenarioPanel(): ReactElement {
  const problems = useSessionState(
    useShallow((state) => problemsOf(state).filter(({ site }) => site.in === "script")),
  );
  return (
    <section className="scenario-panel panel" aria-label="Scenario">
      <Machine />
      <div className="panel-head">
        <h2>Script</h2>
        <LessonMenu />
      </div>
      <div className="script-box">
        <ErrorBoundary>
          <ScriptEditor />
        </ErrorBoundary>
      </div>
      {problems.length > 0 && (
        <div className="script-problems" role="group" aria-label="Script problems" tabIndex={0}>
          {problems.slice(0, MOST_PROBLEMS).map((problem, index) => (
            <ProblemNote key={index} problem={problem} />
          ))}
        </div>
      )}
      <UnknownParts />
      <Unanswered />
      <TryButtons />
    </section>
  );
}
