// Finding the files for a script's `trace` lines, and running with them.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Core } from "../web/src/client/core.ts";
import { InputError, inputError } from "../web/src/client/problem.ts";
import type {
  Report,
  Scenario,
  TraceLine,
  TraceOptions,
} from "../web/src/client/protocol/index.ts";
import {
  bundledTraceName,
  formatTraceLine,
  replaceTraceLines,
  type TraceReader,
} from "../web/src/client/traces.ts";
import { fileName, inFile } from "./files.ts";
import { printError } from "./output.ts";
import { SCENARIOS } from "./package.ts";
import { ProgressLine } from "./progress.ts";
import { feed, readWhole } from "./trace-file.ts";

/** A longer trace is read twice: once for its footprint, and again as it runs. */
const HELD_RECORDS = 20_000_000;
const UNITS_PER_CALL = 100_000;

export interface TraceSources {
  /** Each goes to the line that names it; else to the only line left; else after the script. */
  files?: readonly string[];
  /** How to read those files, over what their lines say. */
  options?: TraceOptions;
  /** Where else to look for a file that a line names. */
  folder?: string;
  /** The most records to hold in memory. */
  hold?: number;
}

export interface Supplied {
  /** The scenario, with a `trace` line for every file. */
  scenario: Scenario;
  /** Runs it, or any variant with the same script. */
  run(variant?: Scenario): Promise<Report>;
}

function bundledTraces(): Map<string, string> {
  const folder = join(SCENARIOS, "traces");
  const files = readdirSync(folder).filter((file) => file.endsWith(".gz"));
  return new Map(files.map((file) => [bundledTraceName(file), join(folder, file)]));
}

/** The file itself, or failing that the bundled trace of that name. */
export function tracePath(argument: string): string {
  return existsSync(argument) ? argument : (bundledTraces().get(argument) ?? argument);
}

/** Rewrites the script to name the given files, and says which name is which file. */
export function assignFiles(
  { traces }: Core,
  script: string,
  { files = [], options = {} }: TraceSources,
): { script: string; paths: Map<string, string> } {
  const paths = new Map<string, string>();
  const lines = traces.lines(script);
  const names = [...new Set(lines.map(({ reference }) => reference.name))];
  const unclaimed = names.filter(
    (name) => !files.some((file) => basename(file) === basename(name)),
  );
  const own = unclaimed.filter((name) => !bundledTraces().has(name));
  const open = own.length > 0 ? own : unclaimed;
  for (const file of files) {
    const wanted = names.find((name) => basename(name) === basename(file)) ?? takeOnly(open, file);
    const targets = lines.filter(({ reference }) => reference.name === wanted);
    const name = wanted && !bundledTraces().has(wanted) ? wanted : basename(fileName(file));
    if (paths.has(name)) throw inputError(`Two --trace files are called ${name}.`, "Rename one.");
    paths.set(name, tracePath(file));
    for (const target of targets) {
      const { format, columns, ...others } = target.reference.options;
      const grammar = options.format || options.columns ? {} : { format, columns };
      const reference = {
        ...target.reference,
        name,
        options: { ...grammar, ...others, ...options },
      };
      script = replaceTraceLines(script, [target], reference);
    }
    if (targets.length > 0) continue;
    const before = script.trim() === "" ? "" : `${script.trimEnd()}\n`;
    script = `${before}${formatTraceLine({ name, options, id: null })}\n`;
  }
  return { script, paths };
}

function takeOnly(names: string[], file: string): string | undefined {
  if (names.length <= 1) return names.pop();
  throw inputError(
    `--trace ${file} could be for any of the script's traces: ${names.join(", ")}.`,
    "Give each file the name that its line uses.",
  );
}

function findFile({ line, reference: { name, id } }: TraceLine, folder?: string): string {
  const bundled = bundledTraces();
  const beside = folder === undefined ? undefined : resolve(folder, name);
  const path =
    (id ? undefined : bundled.get(name)) ?? (beside && existsSync(beside) ? beside : undefined);
  if (path) return path;
  throw inputError(
    `The trace ${name} was not supplied.`,
    `Add --trace FILE, or name a bundled trace: ${[...bundled.keys()].join(", ")}.`,
    { in: "script", line, column: 1 },
  );
}

/** Reads every trace that the scenario needs. */
export async function supplyTraces(
  core: Core,
  original: Scenario,
  sources: TraceSources = {},
): Promise<Supplied> {
  const { script, paths } = assignFiles(core, original.script, sources);
  const readers = new Map<number, Source>();
  const lines = core.traces.lines(script);
  for (const line of lines) {
    const { name, options, id } = line.reference;
    const twin = lines.find(
      (other) => JSON.stringify(other.reference) === JSON.stringify(line.reference),
    );
    const known = twin && readers.get(twin.line);
    const path = paths.get(name) ?? findFile(line, sources.folder);
    const reader = known?.reader ?? core.traces.read(options, sources.hold ?? HELD_RECORDS);
    readers.set(line.line, { reader, path });
    if (known) continue;
    const summary = await readWhole(reader, path);
    reader.supply(line.reference);
    for (const remark of summary.skipped) printError(`${name}: ${remark}`);
    if (id && id !== summary.id) {
      printError(
        `Warning: ${fileName(path)} (id ${summary.id}) is not the trace that the script was ` +
          `written for (id ${id}), so the results will differ.`,
      );
    }
  }
  const scenario = { ...original, script };
  return { scenario, run: (variant = scenario) => runStreaming(core, variant, readers) };
}

interface Source {
  reader: TraceReader;
  path: string;
}

function restart({ reader, path }: Source): AsyncGenerator {
  if (path === "-" || !statSync(path).isFile()) {
    const cause = "A trace this long is read twice, which a pipe does not allow.";
    throw inFile(fileName(path), inputError(cause, "Save it to a file; it may be gzipped."));
  }
  reader.rewind();
  return feed(reader, path);
}

async function runStreaming(
  core: Core,
  scenario: Scenario,
  sources: Map<number, Source>,
): Promise<Report> {
  const simulation = core.load(scenario, { seekable: false });
  const progress = new ProgressLine();
  let stream: { line: number; slices: AsyncGenerator } | undefined;
  try {
    for (;;) {
      const { state, line, lineDone, problem } = simulation.advance(UNITS_PER_CALL);
      if (problem) throw new InputError([problem]);
      if (state === "finished") break;
      progress.show(`Running line ${line}`, lineDone);
      const source = sources.get(line);
      if (state !== "starved") continue;
      if (!source) throw new Error(`Line ${line} is starved, but has no trace.`);
      if (stream?.line !== line) {
        await stream?.slices.return(undefined);
        stream = { line, slices: restart(source) };
      }
      await stream.slices.next();
    }
    // The end of the file is where a change to it is noticed.
    await stream?.slices.next();
    const report = simulation.report();
    simulation.free();
    return report;
  } finally {
    progress.clear();
    await stream?.slices.return(undefined);
  }
}
