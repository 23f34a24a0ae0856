// From a study to its points, and to the distinct runs that they need.
import type { Core } from "../core.ts";
import { InputError, inputError } from "../problem.ts";
import type { Analysis, Scenario, Study } from "../protocol/index.ts";
import {
  applyAxes,
  axisSite,
  findTick,
  indexOfTick,
  planAxes,
  type PlannedAxis,
  withSetting,
} from "./axes.ts";
import { axisNotes } from "./notes.ts";
import { at, field } from "./refusal.ts";

export const MOST_POINTS = 10_000;
export const MOST_SEEDS = 100;
const MOST_RUNS = 100_000;
/** Every run's key holds its script and settings. */
const MOST_TEXT_MIB = 128;

export interface Run {
  /** Equal for scenarios that differ only in title, or in settings that repeat the preset's. */
  readonly key: string;
  readonly scenario: Scenario;
}

export interface Point {
  /** An index into each axis's ticks. */
  readonly at: readonly number[];
  /** One for each seed. */
  readonly runs: readonly Run[];
  /** Likewise; empty if the study has no baseline. */
  readonly baseline: readonly Run[];
}

export interface Plan {
  readonly axes: readonly PlannedAxis[];
  /** The last axis varies fastest. */
  readonly points: readonly Point[];
  /** Each distinct run once, a baseline before the points that need it. */
  readonly runs: readonly Run[];
  readonly notes: readonly string[];
}

/** Throws `InputError` if the study is malformed, or if none of its points can run. */
export function planStudy(core: Core, study: Study): Plan {
  const axes = planAxes(study, core.catalog());
  checkSize(study, axes);
  const toBaseline = at(field("baseline"), () => baselineOf(study, axes));
  const analyses = new Map<string, Pick<Analysis, "problems"> & { set: [string, string][] }>();
  const applying = new Set<string>();
  const runCount = axes.reduce((count, { ticks }) => count * ticks.length, study.seeds);

  function runsOf(scenario: Scenario): Run[] {
    const { preset, script } = scenario;
    const identity = JSON.stringify([preset, script, scenario.set]);
    checkText(identity.length * runCount);
    let known = analyses.get(identity);
    if (!known) {
      const { problems, settings } = core.analyse(scenario);
      for (const key of Object.keys(scenario.set)) if (settings[key]?.applies) applying.add(key);
      analyses.set(identity, (known = { problems, set: changesOf(scenario, settings) }));
    }
    const { set } = known;
    return seedsOf(study).map((seed) => runOf({ ...scenario, seed }, set));
  }

  const points = combinations(axes.map(({ ticks }) => ticks.map((_, index) => index))).map((at) => {
    const values = at.map((tick, axis) => axes[axis]?.ticks[tick]?.value ?? "");
    const title = [study.scenario.title, describePoint(axes, at)].filter(Boolean).join(": ");
    const runs = runsOf({ ...applyAxes(study.scenario, axes, values), title });
    const baseline = toBaseline && { ...toBaseline(values), title: `Baseline of ${title}` };
    return { at, runs, baseline: baseline ? runsOf(baseline) : [] };
  });
  const runnable = ({ scenario: { preset, script, set } }: Run): boolean =>
    analyses.get(JSON.stringify([preset, script, set]))?.problems.length === 0;
  for (const role of ["runs", "baseline"] as const) {
    const firsts = points.flatMap((point) => point[role].slice(0, 1));
    if (firsts[0] && !firsts.some(runnable)) throw refusalOf(core, firsts[0], study, role);
  }
  const runs = distinctRuns(points.flatMap((point) => [...point.baseline, ...point.runs]));
  return { axes, points, runs, notes: axisNotes(axes, runs, applying) };
}

/** The settings that differ from the preset's. */
export function changesOf({ set }: Scenario, settings: Analysis["settings"]): [string, string][] {
  return Object.entries(set)
    .filter(([key, value]) => settings[key]?.presetValue !== value)
    .sort();
}

export function runOf(scenario: Scenario, changes: [string, string][]): Run {
  const { preset, seed, script } = scenario;
  return { key: JSON.stringify([preset, seed, script, changes]), scenario };
}

export function distinctRuns(runs: readonly Run[]): Run[] {
  return [...new Map(runs.map((run) => [run.key, run])).values()];
}

export function describePoint(axes: readonly PlannedAxis[], at: readonly number[]): string {
  return axes.map((axis, index) => describeTick(axis, at[index] ?? 0)).join(", ");
}

/** A bare quantity or flag says too little without its axis. */
export function describeTick({ label, ticks }: PlannedAxis, index: number): string {
  const text = ticks[index]?.label ?? "";
  return /^(\d|(true|false|unlimited|all|off|on)$)/.test(text) ? `${label} = ${text}` : text;
}

export function combinations<Item>(lists: readonly (readonly Item[])[]): Item[][] {
  return lists.reduce<Item[][]>(
    (rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])),
    [[]],
  );
}

function checkSize({ seeds }: Study, axes: readonly PlannedAxis[]): void {
  if (!Number.isInteger(seeds) || seeds < 1 || seeds > MOST_SEEDS) {
    const fix = `Use 1 to ${MOST_SEEDS}.`;
    throw inputError(`A point cannot run with ${seeds} seeds.`, fix, field("seeds"));
  }
  const points = axes.reduce((count, { ticks }) => count * ticks.length, 1);
  if (points <= MOST_POINTS && points * seeds <= MOST_RUNS) return;
  const [have, most, runs] = [points, MOST_POINTS, MOST_RUNS].map((n) => n.toLocaleString("en-US"));
  throw inputError(
    `The study has ${have} points; the limits are ${most} points and ${runs} runs.`,
    "Use fewer values or seeds, or split the study.",
  );
}

function checkText(length: number): void {
  if (length <= MOST_TEXT_MIB * 2 ** 20) return;
  throw inputError(
    `The runs' scripts and settings together are over the study limit of ${MOST_TEXT_MIB} MiB.`,
    "Shorten the script, or use fewer values or seeds.",
  );
}

function seedsOf({ seeds, scenario: { seed } }: Study): string[] {
  const digits = seed.trim().replaceAll("_", "");
  // The core refuses a seed that is no number, with the reason.
  if (!/^(\d+|0x[\da-f]+)$/i.test(digits)) return [seed];
  return Array.from({ length: seeds }, (_, n) =>
    String(BigInt.asUintN(64, BigInt(digits) + BigInt(n))),
  );
}

function baselineOf(study: Study, axes: PlannedAxis[]): ((values: string[]) => Scenario) | null {
  const entries = Object.entries(study.baseline);
  if (entries.length === 0) return null;
  const fixed = axes.map((axis) => {
    const value = entries.find(([name]) => name === axis.name)?.[1];
    // A setting's baseline may lie off the axis; a variant's must be one of its labels.
    if (value === undefined || (axis.variants.length === 0 && findTick(axis, value) < 0))
      return value;
    return axis.ticks[indexOfTick(axis, value)]?.value;
  });
  const settings = entries.filter(([name]) => !axes.some((axis) => axis.name === name));
  return (values) =>
    settings.reduce(
      (scenario, [key, value]) => withSetting(scenario, key, value),
      applyAxes(
        study.scenario,
        axes,
        values.map((value, index) => fixed[index] ?? value),
      ),
    );
}

/** The problems of one run, moved to the axis or baseline that brought them. */
function refusalOf(core: Core, run: Run, study: Study, role: "runs" | "baseline"): InputError {
  const problems = core.analyse(run.scenario).problems.map((problem) => {
    if (role === "baseline") return { ...problem, site: field("baseline"), remedy: {} };
    const { site } = problem;
    const index = study.axes.findIndex(({ settings, variants }) =>
      site.in === "script"
        ? variants.some(({ script }) => script !== null)
        : "key" in site &&
          [...settings, ...variants.flatMap(({ set }) => Object.keys(set))].includes(site.key),
    );
    return index < 0 ? problem : { ...problem, site: axisSite(index), remedy: {} };
  });
  return new InputError(problems);
}
