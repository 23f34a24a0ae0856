import type { ReactElement } from "react";
import type { Match } from "./recognise.ts";

/** Says which of the script's traces a file stands for, and whether its records are the same. */
export function MatchNote({ match, name }: { match: Match; name: string }): ReactElement | null {
  const [trace] = match.traces;
  if (!trace) return null;
  if (match.records === "other") {
    return (
      <p className="trace-note" data-tone="warning" role="alert">
        <strong>
          {trace.missing
            ? "This is not the trace that the script was written for."
            : "This is not the trace that the script has been running."}
        </strong>{" "}
        Its records differ from those of {trace.missing ? "" : "the earlier "}
        {trace.name}, so the steps and results will differ too.
      </p>
    );
  }
  if (match.records === "unknown" && trace.name === name) return null;
  return (
    <p className="trace-note" data-tone="neutral" role="status">
      {match.records === "unknown"
        ? `This file will stand for ${trace.name}.`
        : `This file has the same records as ${trace.name}, which the script ${trace.missing ? "waits for" : "already runs"}.`}
    </p>
  );
}
