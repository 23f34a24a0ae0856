// Reading the files of a script's `trace` lines, and running with them.
import { statSync } from "node:fs";
import type { Core } from "../web/src/client/core.ts";
import { InputError, inputError } from "../web/src/client/problem.ts";
import type { Report, Scenario, TraceLine } from "../web/src/client/protocol/index.ts";
import { type ScenarioInit, toScenario } from "../web/src/client/scenario-init.ts";
import type { TraceReader } from "../web/src/client/traces.ts";
import { fileName, inFile } from "./files.ts";
import { printError } from "./output.ts";
import { ProgressLine } from "./progress.ts";
import { feed, readWhole } from "./trace-file.ts";
import {
  assignFiles,
  bundledTraces,
  fileOf,
  type TraceSources,
  type Whereabouts,
} from "./trace-sources.ts";

/** A longer trace is read twice: once for its footprint, and again as it runs. */
const HELD_RECORDS = 20_000_000;
const UNITS_PER_CALL = 100_000;

export interface Supplied {
  /** The scenario, with a `trace` line for every file. */
  scenario: Scenario;
  /** Runs it, or any variant with the same script. */
  run(variant?: ScenarioInit): Promise<Report>;
}

function findFile({ line, reference }: TraceLine, where: Whereabouts): string {
  const path = fileOf(reference, where);
  if (path) return path;
  throw inputError(
    `The trace ${reference.name} was not supplied.`,
    `Add --trace FILE, or name a bundled trace: ${[...bundledTraces().keys()].join(", ")}.`,
    { in: "script", line, column: 1 },
  );
}

/** Reads every trace that the scenario needs. `hold` is the most records to keep in memory. */
export async function supplyTraces(
  core: Core,
  written: ScenarioInit,
  sources: TraceSources & { hold?: number } = {},
): Promise<Supplied> {
  const scenario = toScenario(written);
  const assignment = await assignFiles(core, [scenario.script], sources);
  const script = assignment.rewrite(scenario.script);
  return readTraces(core, { ...scenario, script }, assignment, sources.hold);
}

/** Likewise, for a script that already names its files. */
export async function readTraces(
  core: Core,
  scenario: Scenario,
  where: Whereabouts,
  hold = HELD_RECORDS,
): Promise<Supplied> {
  const readers = new Map<number, Source>();
  const lines = core.traces.lines(scenario.script);
  for (const line of lines) {
    const { name, options, id } = line.reference;
    const twin = lines.find(
      (other) => JSON.stringify(other.reference) === JSON.stringify(line.reference),
    );
    const known = twin && readers.get(twin.line);
    const path = findFile(line, where);
    const reader = known?.reader ?? core.traces.read(options, hold);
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
  return { scenario, run: (variant = scenario) => runStreaming(core, variant, readers) };
}

interface Source {
  reader: TraceReader;
  path: string;
}

function restart({ reader, path }: Source): AsyncGenerator {
  if (path === "-" || !statSync(path).isFile()) {
    const cause = "A trace this long is read twice, which a pipe does not allow.";
    throw inFile(fileName(path), inputError(cause, "Save it to a file; it may be compressed."));
  }
  reader.rewind();
  return feed(reader, path);
}

async function runStreaming(
  core: Core,
  scenario: ScenarioInit,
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
