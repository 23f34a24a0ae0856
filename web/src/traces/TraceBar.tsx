import { FileUp } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../ui/Button.tsx";
import { chooseTraces } from "./offer.ts";
import type { Wait } from "./supply.ts";

interface TraceBarProps {
  wait: Wait;
  onCancel: () => void;
  onRetry: () => void;
}

/** Stands above the stage while the run waits for a trace. */
export function TraceBar({ wait, onCancel, onRetry }: TraceBarProps): ReactElement {
  const { name } = wait.line.reference;
  if (wait.why === "reading") {
    return (
      <div className="run-bar">
        <span>Reading {name}</span>
        <progress aria-label={`Progress of reading ${name}`} value={wait.done} />
        <span className="run-percent">{Math.floor(wait.done * 100)}%</span>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    );
  }
  return (
    <div className="run-bar" data-verdict="warning">
      <span role="status">
        {wait.why === "missing" ? "This run needs the trace file " : "The run is waiting for "}
        <strong>{name}</strong>
        {wait.why === "missing" && ". Choose it, or drop it here."}
        {wait.why === "refused" && ", which could not be read."}
      </span>
      {wait.why !== "missing" && <Button onClick={onRetry}>Read it again</Button>}
      {wait.why !== "cancelled" && (
        <Button tone="primary" icon={FileUp} onClick={() => chooseTraces(wait.line.reference)}>
          Choose the file…
        </Button>
      )}
    </div>
  );
}
