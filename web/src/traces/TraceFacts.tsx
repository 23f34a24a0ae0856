import type { ReactElement } from "react";
import type { TraceChoices, TraceSummary } from "../client/protocol/index.ts";
import { describeTime, traceFigures } from "../client/trace-summary.ts";
import * as figures from "../ui/format.ts";

interface TraceFactsProps {
  summary: TraceSummary;
  mapping: string | null;
  choices: TraceChoices;
}

export function TraceFacts({ summary, mapping, choices }: TraceFactsProps): ReactElement {
  const facts = [
    ["Time", describeTime(summary, choices, figures)],
    ["Addresses", mapping],
    ["Notes", [...summary.notes, ...summary.skipped].join("\n")],
  ];
  return (
    <>
      <dl className="trace-figures">
        {traceFigures(summary, figures).map(([label, figure, detail]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {figure} <small>{detail}</small>
            </dd>
          </div>
        ))}
      </dl>
      {mapping?.includes("collide") && (
        <p className="note" data-verdict="warning">
          This machine is too small for the trace, so its results will mislead. Choose a larger
          preset or size before you use them.
        </p>
      )}
      <dl className="trace-facts">
        {facts.map(
          ([label, text]) =>
            text && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{text}</dd>
              </div>
            ),
        )}
      </dl>
    </>
  );
}
