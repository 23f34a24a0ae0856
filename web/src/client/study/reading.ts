// Reading a number from a study's points: for each seed, against a baseline, over several points.
import type { Normalising, Reduction, Unit } from "../protocol/index.ts";
import type { Formula } from "./formula.ts";
import type { Plan, Point, Run } from "./plan.ts";
import type { ResultLookup } from "./results.ts";

/** A value for each seed; or why there is none; or null while a run is still to come. */
export type Reading = { readonly values: readonly number[] } | { readonly lack: string } | null;

const NORMALISE: Record<Normalising, (value: number, baseline: number) => number> = {
  ratio: (value, baseline) => value / baseline,
  inverse: (value, baseline) => baseline / value,
  overhead: (value, baseline) => value / baseline - 1,
  gain: (value, baseline) => 1 - value / baseline,
  difference: (value, baseline) => value - baseline,
};

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

const REDUCE: Record<Reduction, (values: readonly number[]) => number> = {
  mean,
  geomean: (values) => Math.exp(mean(values.map(Math.log))),
  least: (values) => Math.min(...values),
  greatest: (values) => Math.max(...values),
};

export function normalisedUnit(unit: Unit, how: Normalising | null): Unit {
  if (how === null || how === "difference") return unit;
  return how === "ratio" || how === "inverse" ? "ratio" : "share";
}

/** The result for a point that equals its baseline. */
export const parity = (how: Normalising): number => NORMALISE[how](1, 1);

export function pointAt({ axes, points }: Plan, at: readonly number[]): Point {
  const index = axes.reduce((sum, { ticks }, axis) => sum * ticks.length + (at[axis] ?? 0), 0);
  const point = points[index];
  if (!point) throw new Error(`There is no point ${at.join(", ")}.`);
  return point;
}

/** Joins readings seed by seed. One that is lacking or still to come makes the whole so. */
export function join(readings: readonly Reading[], merge: (values: number[]) => number): Reading {
  const lacking = readings.find((reading) => reading && "lack" in reading);
  const lists = readings.flatMap((reading) =>
    reading && "values" in reading ? [reading.values] : [],
  );
  if (lacking || lists.length < readings.length) return lacking ?? null;
  const values = (lists[0] ?? []).map((_, seed) => merge(lists.map((list) => list[seed] ?? NaN)));
  return values.every(Number.isFinite) ? { values } : { lack: "It would be divided by zero." };
}

export function readRuns(runs: readonly Run[], formula: Formula, results: ResultLookup): Reading {
  const values: number[] = [];
  for (const { key } of runs) {
    const result = results.get(key);
    if (!result) return null;
    if (result.status !== "ok") return { lack: result.reason };
    const value = formula.evaluate(result.metrics);
    if (value === undefined) return { lack: `This run has no \`${formula.text}\`.` };
    values.push(value);
  }
  return { values };
}

export function normalise(value: Reading, baseline: Reading, how: Normalising): Reading {
  const blamed = baseline && "lack" in baseline ? { lack: `Baseline: ${baseline.lack}` } : baseline;
  return join([value, blamed], ([a = NaN, b = NaN]) => NORMALISE[how](a, b));
}

/** An overhead or a gain, as the ratio that it stands for and back again. */
const AS_RATIO: Partial<Record<Normalising, [(v: number) => number, (v: number) => number]>> = {
  overhead: [(value) => value + 1, (ratio) => ratio - 1],
  gain: [(value) => 1 - value, (ratio) => 1 - ratio],
};

/** A geometric mean of readings that were normalised by `how` is that of their ratios. */
export function reduce(
  readings: readonly Reading[],
  by: Reduction,
  how: Normalising | null = null,
): Reading {
  const [toRatio, back] = (by === "geomean" && how && AS_RATIO[how]) || [Number, Number];
  return join(readings, (values) => back(REDUCE[by](values.map(toRatio))));
}
