import { type ReactElement, useCallback } from "react";
import { useSession, useSessionState } from "../../../session/context.ts";
import { useResult } from "../../../ui/useResult.ts";
import { finishedRun, metricsIn } from "./run.ts";
import { firstUnanswered } from "./questions.ts";
import { ScriptWarning } from "./ScriptWarning.tsx";

/** Warns of a question that students would get with no choices. */
export function Unanswered(): ReactElement | null {
  const session = useSession();
  const run = useSessionState(finishedRun);
  const { value: lack, pending } = useResult(
    useCallback(async () => run && firstUnanswered(run, metricsIn(session)), [session, run]),
  );
  if (!lack || pending) return null;
  return <ScriptWarning line={lack.line} text={`${lack.cause} ${lack.fix}`} />;
}
