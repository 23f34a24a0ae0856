// Which file each of a script's `trace` lines reads.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import {
  appendTraces,
  CLAIM,
  type GivenFile,
  groupLines,
  matchFile,
  rewriteTraces,
  traceKey,
  traceLinesOf,
  type Wanted,
} from "../web/src/client/bring.ts";
import type { Core } from "../web/src/client/core.ts";
import { InputError, inputError } from "../web/src/client/problem.ts";
import type { TraceOptions, TraceReference } from "../web/src/client/protocol/index.ts";
import { bundledTraceName } from "../web/src/client/traces.ts";
import { fileName } from "./files.ts";
import { printError } from "./output.ts";
import { SCENARIOS } from "./package.ts";
import { readWhole } from "./trace-file.ts";

export interface TraceSources {
  /** Each goes to the trace that it is; else to the script's only trace; else after the script. */
  files?: readonly string[];
  /** How to read those files, over what their lines say. */
  options?: TraceOptions;
  /** Where else to look for a file that a line names. */
  folder?: string;
  /** The files that no line is for take the place of the script. */
  alone?: boolean;
}

/** Where the files of a script's traces are. It can be sent to a thread. */
export interface Whereabouts {
  /** The given files, by `traceKey`. */
  readonly given: ReadonlyMap<string, string>;
  readonly folder: string | undefined;
}

export interface Assignment extends Whereabouts {
  /** The files that no line was for. */
  readonly added: readonly TraceReference[];
  /** Makes a script name the given files. */
  readonly rewrite: (script: string) => string;
}

export const TRACE_FILE_OPTIONS = {
  trace: {
    value: "FILE",
    repeats: true,
    help: "The file for a trace line. With no such line, it replaces an example's script or follows yours",
  },
  alone: { help: "Run a --trace file that no line is for in place of your script" },
} as const;

/** Says so where the results will be those of a script and a trace together. */
export function tellIfAppended({ added }: Assignment, script: string, alone?: boolean): void {
  if (alone || added.length === 0 || script.trim() === "") return;
  const names = added.map(({ name }) => name).join(", ");
  printError(
    `note: The script runs before ${names}, and the results count both. --alone omits it.`,
  );
}

export function bundledTraces(): Map<string, string> {
  const folder = join(SCENARIOS, "traces");
  const files = readdirSync(folder).filter((file) => file.endsWith(".gz"));
  return new Map(files.map((file) => [bundledTraceName(file), join(folder, file)]));
}

/** The file itself, or failing that the bundled trace of that name. */
export function tracePath(argument: string): string {
  return existsSync(argument) ? argument : (bundledTraces().get(argument) ?? argument);
}

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** A given file; else the bundled trace of that name; else the file beside the scenario. */
export function fileOf(
  reference: TraceReference,
  { given, folder }: Whereabouts,
): string | undefined {
  const { name, id } = reference;
  const beside = folder === undefined ? undefined : resolve(folder, name);
  return (
    given.get(traceKey(reference)) ??
    (id ? undefined : bundledTraces().get(name)) ??
    (beside && existsSync(beside) ? beside : undefined)
  );
}

const canonical = (path: string): string =>
  (isFile(path) ? realpathSync(path) : resolve(path)).replaceAll("\\", "/");

function wantedBy({ traces }: Core, scripts: Iterable<string>, folder?: string): Wanted[] {
  return groupLines(traces.lines(traceLinesOf(scripts))).map((lines) => {
    const { reference } = lines[0];
    const path = fileOf(reference, { given: new Map(), folder });
    const { name, id } = reference;
    return { name, id, lines, missing: !path, path: path && canonical(path) };
  });
}

/** The traces whose ids a file has, when it is read as their lines say. */
async function heldBy({ traces }: Core, path: string, wanted: Wanted[]): Promise<Wanted[]> {
  const ids = new Map<string, string | undefined>();
  const held: Wanted[] = [];
  for (const trace of wanted.filter(({ id }) => id)) {
    const options = trace.lines[0]?.reference.options ?? {};
    const way = JSON.stringify(options);
    if (!ids.has(way)) {
      const reader = traces.read(options, 0);
      const summary = await readWhole(reader, path).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
      });
      reader.free();
      ids.set(way, summary?.id);
    }
    if (ids.get(way) === trace.id) held.push(trace);
  }
  return held;
}

function unclear(file: string, traces: readonly Wanted[]): InputError {
  const names = traces.slice(0, 8).map(({ name }) => name);
  return inputError(
    `--trace ${file} could be for any of the script's traces: ${names.join(", ")}${traces.length > 8 ? " and more" : ""}.`,
    "Give each file the path that its line uses, or write its name in the script.",
  );
}

/** The surest claims are settled first. A file that is left over is for no line. */
async function matchFiles(
  core: Core,
  files: readonly string[],
  wanted: Wanted[],
): Promise<{ claimed: Map<Wanted, string>; spare: string[] }> {
  const given: (GivenFile & { argument: string })[] = [];
  for (const argument of files) {
    const path = tracePath(argument);
    // A pipe can be read only once, and one trace leaves no choice.
    const holds = wanted.length > 1 && isFile(path) ? await heldBy(core, path, wanted) : [];
    const isTheFile = wanted.some((trace) => trace.path === canonical(path));
    given.push({ argument, holds, path: isTheFile ? canonical(path) : resolve(argument) });
  }
  const claimed = new Map<Wanted, string>();
  const open = (): Wanted[] => wanted.filter((trace) => !claimed.has(trace));
  for (;;) {
    const [best, ...others] = given
      .map((file) => ({ file, ...matchFile(file, open()) }))
      .sort((a, b) => b.claim - a.claim);
    if (!best || best.claim === CLAIM.none) break;
    const { file, claim, traces } = best;
    const rival = others.find((other) => other.claim === claim && other.traces[0] === traces[0]);
    if (claim < CLAIM.path && traces.length > 1) throw unclear(file.argument, traces);
    if (rival && claim < CLAIM.path && claim > CLAIM.lack) {
      throw inputError(
        `--trace ${file.argument} and ${rival.file.argument} could both be the trace ${traces[0]?.name}.`,
        "Rename one, or write both paths in the script.",
      );
    }
    for (const trace of traces) claimed.set(trace, file.argument);
    given.splice(given.indexOf(file), 1);
  }
  const spare = given.map(({ argument }) => argument);
  const [[first], [only]] = [spare, open()];
  if (first === undefined || !only) return { claimed, spare };
  // A trace that has its file gives way to a stranger only if there is no other to mean.
  if (wanted.length > 1) throw unclear(first, wanted);
  return { claimed: claimed.set(only, first), spare: spare.slice(1) };
}

/** Shares the given files out among the traces of all the scripts that will run. */
export async function assignFiles(
  core: Core,
  scripts: Iterable<string>,
  { files = [], options = {}, folder, alone }: TraceSources,
): Promise<Assignment> {
  const given = new Map<string, string>();
  if (files.length === 0) return { given, folder, added: [], rewrite: (script) => script };
  const { claimed, spare } = await matchFiles(core, files, wantedBy(core, scripts, folder));
  const isTaken = (name: string): boolean => given.has(traceKey({ name, options, id: null }));
  const nameFor = (file: string): string => {
    const name = basename(fileName(file));
    return isTaken(name) ? file : name;
  };
  const names = new Map<string, string>();
  for (const [{ name, lines }, file] of claimed) {
    for (const { reference } of lines.slice(0, 1)) {
      // The report must not call the user's file by the name of a bundled trace.
      const shown = bundledTraces().has(name) ? nameFor(file) : name;
      if (basename(shown) !== basename(file))
        printError(`note: ${fileName(file)} stands for ${name}.`);
      names.set(traceKey(reference), shown);
      for (const known of [name, shown])
        given.set(traceKey({ ...reference, name: known }), tracePath(file));
    }
  }
  const added = spare.map((file) => {
    const reference = { name: nameFor(file), options, id: null };
    given.set(traceKey(reference), tracePath(file));
    return reference;
  });
  const change = (old: TraceReference): TraceReference => {
    const name = names.get(traceKey(old));
    if (name === undefined) return old;
    const { format, columns, ...others } = old.options;
    const grammar = options.format || options.columns ? {} : { format, columns };
    return { ...old, name, options: { ...grammar, ...others, ...options } };
  };
  const rewrite = (script: string): string => {
    const named = rewriteTraces(script, core.traces.lines(script), change);
    if (added.length === 0) return named;
    return appendTraces(alone && claimed.size === 0 ? "" : named, added);
  };
  return { given, folder, added, rewrite };
}
