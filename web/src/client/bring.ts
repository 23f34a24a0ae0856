// Bringing a trace to a script: which of its lines a file is for, and how they are then written.
// Every page and the command line decide by these rules.
import type { TraceLine, TraceReference } from "./protocol/index.ts";
import { formatTraceLine, replaceTraceLines } from "./traces.ts";

/** A trace that a script names, however many lines run it. */
export interface Wanted {
  readonly name: string;
  readonly lines: readonly TraceLine[];
  /** Of the records that its lines were written for, or else of the file at hand, if known. */
  readonly id: string | null;
  /** No file is at hand for it. */
  readonly missing: boolean;
  /** Where its file lies, on a disk. */
  readonly path?: string;
}

export interface GivenFile {
  /** With forward slashes. A browser tells only the last part. */
  readonly path: string;
  /** The traces whose records it holds. */
  readonly holds: readonly Wanted[];
}

/** Equal for references to one file, however they read it. */
export const traceKey = ({ name, id }: TraceReference): string => JSON.stringify([name, id]);

/** The lines of each distinct trace, in the order of their first lines. */
export function groupLines(lines: readonly TraceLine[]): [TraceLine, ...TraceLine[]][] {
  const groups = new Map<string, [TraceLine, ...TraceLine[]]>();
  for (const line of lines) {
    const group = groups.get(traceKey(line.reference));
    if (group) group.push(line);
    else groups.set(traceKey(line.reference), [line]);
  }
  return [...groups.values()];
}

/** One script with each distinct `trace` line of these, so that thousands are parsed at once. */
export function traceLinesOf(scripts: Iterable<string>): string {
  const lines = [...new Set(scripts)].flatMap((script) => script.match(/^[^\S\n]*trace\b.*/gim));
  return [...new Set(lines)].filter(Boolean).join("\n");
}

const partsOf = (path: string): string[] =>
  path.split(/[/\\]/).filter((part) => part !== "" && part !== ".");

/** How surely a file is for a trace. Each kind of evidence outweighs all those below it. */
export const CLAIM = { content: 4e6, path: 3e6, name: 2e6, baseName: 1e6, lack: 1, none: 0 };

/** Two folders that differ tell files apart, unless the trace has no file at all. */
function claimOf(file: GivenFile, trace: Wanted): number {
  if (file.holds.includes(trace)) return CLAIM.content;
  if (file.path === trace.path) return CLAIM.path;
  const [given, named] = [partsOf(file.path).reverse(), partsOf(trace.name).reverse()];
  const shared = Math.min(given.length, named.length);
  if (given.slice(0, shared).every((part, at) => part === named[at]))
    return CLAIM.name + 2 * shared + Number(shared === named.length);
  if (!trace.missing) return CLAIM.none;
  return given[0] === named[0] ? CLAIM.baseName : CLAIM.lack;
}

/** The traces that a file has the best claim to. Below `CLAIM.path`, several are rivals. */
export function matchFile(
  file: GivenFile,
  wanted: readonly Wanted[],
): { claim: number; traces: Wanted[] } {
  const claims = wanted.map((trace) => claimOf(file, trace));
  const claim = claims.reduce((best, other) => Math.max(best, other), CLAIM.none);
  return { claim, traces: wanted.filter((_, at) => claim > CLAIM.none && claims[at] === claim) };
}

/** The script with lines for these traces at its end. */
export function appendTraces(script: string, references: readonly TraceReference[]): string {
  const before = script.trim() === "" ? "" : `${script.trimEnd()}\n`;
  return before + references.map((reference) => `${formatTraceLine(reference)}\n`).join("");
}

/** Rewrites each of a script's `lines` for which `change` gives another reference. */
export function rewriteTraces(
  script: string,
  lines: readonly TraceLine[],
  change: (reference: TraceReference) => TraceReference,
): string {
  return lines.reduce((text, line) => {
    const reference = change(line.reference);
    const same = formatTraceLine(reference) === formatTraceLine(line.reference);
    return same ? text : replaceTraceLines(text, [line], reference);
  }, script);
}

/** What a block trace is measured by, and what it is compared across, until the user chooses. */
export const BLOCK_DEFAULTS = { metric: "io.mean_response_ns", setting: "storage.protection" };

/** Whether a setting or metric is about the way to the drive, which only a block trace takes. */
export const isAboutStorage = (key: string): boolean =>
  /\b(io|storage|drive|nvme|pcie|host)\./.test(key);
