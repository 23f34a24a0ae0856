import { type ReactElement, useEffect, useEffectEvent, useState } from "react";
import { rewriteTraces, type Wanted } from "../client/bring.ts";
import type {
  Scenario,
  TraceChoices,
  TraceEntry,
  TraceOptions,
  TraceReference,
} from "../client/protocol/index.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { formatNumber } from "../ui/format.ts";
import { notify } from "../ui/notices.ts";
import { type Connection, inBackground } from "../worker/connection.ts";
import { keepTrace } from "./library.ts";
import { MatchNote } from "./MatchNote.tsx";
import { answerOffer, type Offer } from "./offer.ts";
import { firstOptions, type Match, matchOffer, standIn } from "./recognise.ts";
import { TraceFacts } from "./TraceFacts.tsx";
import { TraceForm } from "./TraceForm.tsx";
import { useReading } from "./useReading.ts";
import { wantedBy } from "./wanted.ts";
import "./traces.css";

/** As the whole script, at the script's end, or as another value of a study's axis. */
type Placement = "alone" | "append" | "beside";

const LABELS: Record<Placement, string> = {
  append: "Add to the script",
  beside: "Compare the traces",
  alone: "Run it alone",
};

export interface NewTrace {
  reference: TraceReference;
  entry: TraceEntry;
  placement: Placement;
}

/** The page that takes a trace. */
export interface Destination {
  scenario: Scenario;
  /** The scripts that it runs, and those that it writes, if they are more than the scenario's. */
  scripts?: () => Promise<string[]>;
  written?: string[];
  /** It can set a trace beside the ones that it has. */
  compares?: boolean;
  /** A file that it surely waits for needs no confirming. */
  takesAwaited?: boolean;
  onNew: (trace: NewTrace) => void;
  /** The file is for lines that it has. Even if no script changes, it should run again. */
  onRewrite: (rewrite: (script: string) => string) => void;
}

interface TraceDialogProps extends Destination {
  offer: Offer;
  connection: Connection;
  /** It came with a file that has been taken. */
  follows: boolean;
  /** How many files wait behind it. */
  left: number;
}

interface Context {
  choices: TraceChoices;
  wanted: Wanted[];
  first: TraceOptions;
}

/** Shows what a trace holds, and lets the user correct how it is read, before it runs. */
export default function TraceDialog(props: TraceDialogProps): ReactElement {
  const { offer, connection, scenario, scripts } = props;
  const [context, setContext] = useState<Context | null>(null);
  useEffect(() => {
    let current = true;
    const prepare = async (): Promise<void> => {
      const choices = await connection.call((core) => core.shelf.choices());
      const wanted = await wantedBy(connection, (await scripts?.()) ?? [scenario.script]);
      const first = await firstOptions(connection, offer, wanted);
      if (current) setContext({ choices, wanted, first });
    };
    inBackground(prepare());
    return () => void (current = false);
  }, [offer, connection, scenario, scripts]);
  return (
    <Dialog title={offer.name} size="large" onClose={() => answerOffer(offer, false)}>
      {context ? <Contents {...props} {...context} /> : <p className="dialog-body">Reading…</p>}
    </Dialog>
  );
}

function Contents(props: TraceDialogProps & Context): ReactElement {
  const { offer, connection, scenario, choices, wanted, first, follows, left } = props;
  const [options, setOptions] = useState(first);
  const { done, result, preview } = useReading(connection, offer.file, options, scenario);
  const { summary, problem } = result ?? {};
  const match = matchOffer(offer, wanted, summary?.id);

  const take = async (place: Placement | Match): Promise<void> => {
    if (!result?.summary) return;
    const { id, entry } = result.summary;
    const reference = { name: offer.name, options, id: offer.bundled ? null : id };
    const keep = (name: string): void =>
      void keepTrace({ name, id, entry, file: offer.file }).then(warnUnlessKept);
    if (typeof place === "string") {
      await result.job.supply(reference);
      if (!offer.bundled) keep(offer.name);
      props.onNew({ reference, entry, placement: place });
    } else {
      const change = standIn(place, reference, first);
      const rewritten = new Map<string, string>();
      for (const script of props.written ?? [scenario.script]) {
        const lines = await connection.call((core) => core.shelf.lines(script));
        rewritten.set(script, rewriteTraces(script, lines, change));
      }
      // A name that an axis fills in stays as it is, and finds the newest file kept under it.
      const isWritten = (command: string): boolean =>
        [...rewritten.keys()].some((script) => script.includes(command));
      const lines = place.traces
        .flatMap((trace) => trace.lines)
        .map((line) => (isWritten(line.command) ? change(line.reference) : line.reference));
      // Other lines may read the file in other ways, and so read it themselves.
      for (const line of lines) if (line.options === options) await result.job.supply(line);
      for (const name of new Set(lines.map((line) => line.name))) keep(name);
      props.onRewrite((script) => rewritten.get(script) ?? script);
    }
    answerOffer(offer, true);
  };

  const isAwaited =
    props.takesAwaited &&
    summary &&
    !summary.timeUnitGuess &&
    options === first &&
    match?.sure &&
    match.records !== "other" &&
    match.traces.some(({ missing }) => missing);
  const [chosen, setChosen] = useState<Placement | Match | null>(null);
  if (isAwaited && !chosen) setChosen(match);
  const onChosen = useEffectEvent((place: Placement | Match) => inBackground(take(place)));
  useEffect(() => {
    if (chosen) onChosen(chosen);
  }, [chosen]);

  const button = (label: string, place: Placement | Match, isMain: boolean): ReactElement => (
    <Button
      key={label}
      tone={isMain ? "primary" : undefined}
      disabled={!summary || chosen !== null}
      onClick={() => setChosen(place)}
    >
      {label}
    </Button>
  );
  const together = props.compares ? "beside" : "append";
  const main = match ? null : follows ? together : "alone";
  const placements = (["append", "beside", "alone"] as const)
    .filter((placement) => match?.records !== "same" && (placement !== "beside" || props.compares))
    .sort((a, b) => Number(a === main) - Number(b === main));

  return (
    <>
      <div className="dialog-body trace-dialog">
        {summary && match && <MatchNote match={match} name={offer.name} />}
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
        {left > 0 && (
          <span className="muted">
            {formatNumber(left)} more {left > 1 ? "files follow" : "file follows"}.
          </span>
        )}
        <Button onClick={() => answerOffer(offer, false)}>{left > 0 ? "Skip" : "Cancel"}</Button>
        {placements.map((placement) => button(LABELS[placement], placement, placement === main))}
        {match && button(labelOf(match), match, true)}
      </div>
    </>
  );
}

function labelOf({ records, traces }: Match): string {
  if (records !== "other") return "Run";
  return traces[0]?.missing ? "Run it anyway" : "Replace the old one";
}

function warnUnlessKept(kept: boolean): void {
  if (kept) return;
  const detail = "It will run now, but after a reload the page will ask for it again.";
  notify({ tone: "warning", title: "This browser could not store the trace.", detail });
}
