// Which of the traces that a page wants a file is, and what taking it then does to a script.
import { CLAIM, matchFile, traceKey, type Wanted } from "../client/bring.ts";
import type { TraceOptions, TraceReference } from "../client/protocol/index.ts";
import { formatTraceLine } from "../client/traces.ts";
import type { Connection } from "../worker/connection.ts";
import { TraceJob } from "./job.ts";
import type { Offer } from "./offer.ts";

export interface Match {
  /** Several only if the file holds the records of them all. */
  traces: Wanted[];
  /** It holds their records; or other records; or nothing is known of theirs. */
  records: "same" | "other" | "unknown";
  /** More than the lack of a file speaks for it. */
  sure: boolean;
}

const optionsOf = (trace?: Wanted): TraceOptions => trace?.lines[0]?.reference.options ?? {};

export function sameOptions(first: TraceOptions, second: TraceOptions): boolean {
  const write = (options: TraceOptions): string => formatTraceLine({ name: "", options, id: null });
  return write(first) === write(second);
}

/** `id` is that of the file's records, once they have been read. */
export function matchOffer(offer: Offer, wanted: Wanted[], id?: string): Match | null {
  if (offer.bundled) return null;
  const asked = wanted.find(({ lines }) =>
    lines.some(({ reference }) => offer.askedAs && traceKey(reference) === traceKey(offer.askedAs)),
  );
  const holds = wanted.filter((trace) => trace.id === id);
  const { claim, traces } = matchFile({ path: offer.name, holds }, wanted);
  // A copy of one trace may be given as another, of which only the name is known.
  const named = asked ?? wanted.find(({ name }) => name === offer.name);
  if (named?.missing && named.id === null)
    return { traces: [named], records: "unknown", sure: true };
  if (claim === CLAIM.content) return { traces, records: "same", sure: true };
  const trace = asked ?? traces.find(({ missing }) => missing) ?? traces[0];
  if (!trace) return null;
  const sure = trace === asked || (claim > CLAIM.lack && traces.length === 1);
  return { traces: [trace], records: id && trace.id ? "other" : "unknown", sure };
}

/** How to read a file at first: as the line does whose records it holds, whatever its name. */
export async function firstOptions(
  connection: Connection,
  offer: Offer,
  wanted: Wanted[],
): Promise<TraceOptions> {
  const likely = optionsOf(matchOffer(offer, wanted)?.traces[0]);
  const tried = [likely];
  for (const trace of offer.bundled ? [] : wanted) {
    const options = optionsOf(trace);
    if (!trace.id || tried.some((other) => sameOptions(other, options))) continue;
    tried.push(options);
    const job = new TraceJob(connection);
    const id = (await job.read(offer.file, options, () => undefined))?.summary?.id;
    job.close();
    if (wanted.some((other) => other.id === id && sameOptions(optionsOf(other), options)))
      return options;
  }
  return likely;
}

/**
 * What a reference becomes once `file` stands for the matched traces. A copy of the right file
 * changes nothing, so that the link and its digest stay. `before` is how the dialog first read it.
 */
export function standIn(
  { traces, records }: Match,
  file: TraceReference,
  before: TraceOptions,
): (old: TraceReference) => TraceReference {
  const keys = traces.flatMap(({ lines }) => lines.map(({ reference }) => traceKey(reference)));
  return (old) => {
    const options = sameOptions(old.options, before) ? file.options : old.options;
    // An axis fills this name in, so the line stands for several files, all read alike.
    if (fills(old.name, traces)) return { ...old, options };
    if (!keys.includes(traceKey(old))) return old;
    if (records === "same") return { ...old, options };
    return {
      name: old.name.endsWith(`/${file.name}`) ? old.name : file.name,
      options,
      id: file.id,
    };
  };
}

function fills(name: string, traces: Wanted[]): boolean {
  const [start = "", ...rest] = name.split(/\{[^}]*\}/);
  const end = rest.at(-1);
  return (
    end !== undefined && traces.some(({ name }) => name.startsWith(start) && name.endsWith(end))
  );
}
