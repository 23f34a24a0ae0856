import { type ReactElement, useEffect, useState } from "react";
import type {
  Scenario,
  TraceChoices,
  TraceLine,
  TraceOptions,
  TraceReference,
} from "../client/protocol/index.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { formatNumber } from "../ui/format.ts";
import { notify } from "../ui/notices.ts";
import { type Connection, inBackground } from "../worker/connection.ts";
import { keepTrace } from "./library.ts";
import type { Offer } from "./offer.ts";
import { TraceFacts } from "./TraceFacts.tsx";
import { TraceForm } from "./TraceForm.tsx";
import { useReading } from "./useReading.ts";
import "./traces.css";

/** At the script's end, as the whole script, or in place of lines that already name the trace. */
export type Placement = "append" | "alone" | TraceLine[];

interface TraceDialogProps {
  offer: Offer;
  connection: Connection;
  scenario: Scenario;
  onRun: (reference: TraceReference, placement: Placement) => void;
  onClose: () => void;
}

interface Context {
  choices: TraceChoices;
  /** The script lines that this file is for. */
  lines: TraceLine[];
}

/** Shows what a trace holds, and lets the user correct how it is read, before it runs. */
export default function TraceDialog(props: TraceDialogProps): ReactElement {
  const { offer, connection, scenario, onClose } = props;
  const [context, setContext] = useState<Context | null>(null);
  useEffect(() => {
    const name = offer.wantedBy?.reference.name ?? offer.name;
    const asked = connection.call(async ({ shelf }) => {
      const lines = (await shelf.lines(scenario.script)).filter(
        (line) => line.reference.name === name,
      );
      return { choices: await shelf.choices(), lines: offer.bundled ? [] : lines };
    });
    inBackground(asked.then(setContext));
  }, [offer, connection, scenario]);
  return (
    <Dialog title={offer.name} size="large" onClose={onClose}>
      {context && <Contents {...props} {...context} />}
    </Dialog>
  );
}

function Contents(props: TraceDialogProps & Context): ReactElement {
  const { offer, connection, scenario, choices, lines, onRun, onClose } = props;
  const expected = (offer.wantedBy ?? lines[0])?.reference;
  const [options, setOptions] = useState<TraceOptions>(expected?.options ?? {});
  const { done, result, preview } = useReading(connection, offer.file, options, scenario);
  const { summary, problem } = result ?? {};
  const differs = Boolean(summary && expected?.id && expected.id !== summary.id);

  const run = async (placement: Placement): Promise<void> => {
    if (!result?.summary) return;
    const { id } = result.summary;
    // A renamed copy of the right file leaves the script, and so the link's digest, as it is.
    const name = expected?.id === id ? expected.name : offer.name;
    const reference = { name, options, id: offer.bundled ? null : id };
    await result.job.supply(reference);
    if (!offer.bundled) void keepTrace(name, id, offer.file).then(warnUnlessKept);
    onRun(reference, placement);
    onClose();
  };
  const button = (label: string, placement: Placement, tone?: "primary"): ReactElement => (
    <Button tone={tone} disabled={!summary} onClick={() => inBackground(run(placement))}>
      {label}
    </Button>
  );

  return (
    <>
      <div className="dialog-body trace-dialog">
        {differs && (
          <p className="trace-note" data-tone="warning" role="alert">
            <strong>This is not the trace that the script was written for.</strong> Its records
            differ from those of {expected?.name}, so the steps and results will differ too.
          </p>
        )}
        <TraceForm {...{ choices, options, summary, preview }} onChange={setOptions} />
        <div className="trace-result" aria-live="polite">
          {!result && (
            <label className="trace-progress">
              Reading… <progress value={done} /> <span aria-hidden>{Math.floor(done * 100)}%</span>
            </label>
          )}
          {result?.summary && (
            <TraceFacts summary={result.summary} mapping={result.mapping} choices={choices} />
          )}
          {problem && (
            <div className="trace-note" data-tone="bad" role="alert">
              <p>
                <strong>
                  {problem.site.in === "file" && `Line ${formatNumber(problem.site.line)}: `}
                  {problem.cause}
                </strong>{" "}
                {problem.fix}
              </p>
              {preview && !options.columns && problem.fix.includes("columns=") && (
                <Button onClick={() => setOptions({ columns: preview.columns.join(",") })}>
                  Map the columns
                </Button>
              )}
            </div>
          )}
        </div>
      </div>
      <div className="trace-actions">
        <Button onClick={onClose}>Cancel</Button>
        {lines.length > 0 ? (
          button(differs ? "Run it anyway" : "Run", lines, "primary")
        ) : (
          <>
            {scenario.script.trim() !== "" && button("Run it alone", "alone")}
            {button("Add to the script", "append", "primary")}
          </>
        )}
      </div>
    </>
  );
}

function warnUnlessKept(kept: boolean): void {
  if (kept) return;
  const detail = "It will run now, but after a reload the page will ask for it again.";
  notify({ tone: "warning", title: "This browser could not store the trace.", detail });
}
