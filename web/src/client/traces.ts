// Traces as TypeScript sees them. A scenario only names its traces: before `Core.load`, each must be
// read and supplied. Supplied traces stay with the thread's core until `keepOnly` lets them go.
import type {
  Scenario,
  TraceChoices,
  TraceLine,
  TraceOptions,
  TracePreview,
  TraceReference,
  TraceSummary,
} from "./protocol/index.ts";

export interface Traces {
  choices(): TraceChoices;
  /** The script's `trace` lines, leaving out any that do not parse. */
  lines(script: string): TraceLine[];
  /** Without `hold`, a trace too long to hold is refused; with it, a longer one must be streamed. */
  read(options: TraceOptions, hold?: number): TraceReader;
  /** Forgets the supplied traces that this script does not name. Loaded runs keep theirs. */
  keepOnly(script: string): void;
}

/** Takes a file's bytes, plain or compressed, in slices of any size. */
export interface TraceReader {
  push(bytes: Uint8Array): void;
  finish(): TraceSummary;
  /** The first lines. It works after a refusal too. */
  preview(): TracePreview;
  /** Once finished: how the addresses would go into that scenario's machine. */
  mapping(scenario: Scenario): string;
  /** Once finished: makes this the trace that `reference` means. */
  supply(reference: TraceReference): void;
  /** Once finished: starts the file again, for a run that is starved. Push and finish as before. */
  rewind(): void;
  free(): void;
}

/** The script line that runs a trace. */
export function formatTraceLine({ name, options, id }: TraceReference): string {
  const word = /^[^\s"#]+$/.test(name) ? name : `"${name.replace(/["\\]/g, "\\$&")}"`;
  const { format, unit, columns, enters, bad } = options;
  const pairs = Object.entries({ format, unit, columns, enters, bad, id });
  const given = pairs.flatMap(([key, value]) =>
    value ? `${key}=${value.replace(/\s/g, "")}` : [],
  );
  return ["trace", word.replaceAll("\n", "\\n"), ...given].join(" ");
}

/** The script with some of its `trace` lines rewritten. Their comments stay, and how they run. */
export function replaceTraceLines(
  script: string,
  lines: readonly TraceLine[],
  reference: TraceReference,
): string {
  const rewrite = (text: string, index: number): string => {
    const old = lines.find(({ line }) => line === index + 1);
    if (!old) return text;
    return text.replace(old.command, () => [formatTraceLine(reference), ...old.replay].join(" "));
  };
  return script.split("\n").map(rewrite).join("\n");
}

/** A bundled trace goes by its file's name, up to the first dot. */
export function bundledTraceName(path: string): string {
  return path.replace(/^.*[/\\]/, "").replace(/\..*$/, "");
}
