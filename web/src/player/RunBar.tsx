import type { ReactElement } from "react";
import { useStore } from "zustand";
import { useSession, useSessionState } from "../session/context.ts";
import { isComputing, isOutdated } from "../session/state.ts";
import { TraceBar } from "../traces/TraceBar.tsx";
import { Button } from "../ui/Button.tsx";
import { formatNumber } from "../ui/format.ts";
import { Prose } from "../ui/Prose.tsx";

/** Says so when the run on screen is not simply the finished run of the scenario. */
export function RunBar(): ReactElement | null {
  const session = useSession();
  const fault = useSessionState((state) => state.fault);
  const outdated = useSessionState(isOutdated);
  const computing = useSessionState(isComputing);
  const run = useSessionState((state) => state.run);
  const { wait } = useStore(session.traces.store);

  if (fault !== null) {
    return (
      <div className="run-bar" data-verdict="bad" role="alert">
        <span>The simulator stopped ({fault}). Your work is intact.</span>
        <Button onClick={() => session.retry()}>Restart</Button>
      </div>
    );
  }
  if (wait) {
    return (
      <TraceBar
        wait={wait}
        onCancel={() => session.traces.cancel()}
        onRetry={() => session.retry()}
      />
    );
  }
  if (!run) return null;
  const { line, lineDone, steps, problem } = run.progress;
  if (computing) {
    return (
      <div className="run-bar">
        <span>Running line {line}</span>
        <progress aria-label={`Progress of line ${line}`} value={lineDone} />
        <span className="run-percent">{Math.floor(lineDone * 100)}%</span>
        <Button onClick={() => session.cancel()}>Cancel</Button>
      </div>
    );
  }
  if (outdated) {
    return (
      <div className="run-bar" data-verdict="warning" role="status">
        <span>
          <strong>Out of date.</strong> This is the last run that worked.
        </span>
      </div>
    );
  }
  if (run.cancelled) {
    return (
      <div className="run-bar" data-verdict="warning">
        <span role="status">
          Cancelled in line {line}, after {formatNumber(steps)} steps.
        </span>
        <Button onClick={() => session.resume()}>Continue</Button>
      </div>
    );
  }
  return (
    problem && (
      <div className="run-bar" data-verdict="bad" role="status">
        <span>
          The run stops at line {line}. <Prose text={problem.cause} />
        </span>
      </div>
    )
  );
}
