// Reading a paper's claim from one set of runs. Whether it holds is computed, and written nowhere.
import { inputError } from "../problem.ts";
import type { Claim, MetricInfo, Normalising, Study, Unit } from "../protocol/index.ts";
import { indexOfTick } from "./axes.ts";
import { parseFormula } from "./formula.ts";
import { type Agreement, agreement, type Target, targetsOf } from "./grade.ts";
import { combinations, type Plan, type Run } from "./plan.ts";
import { formatLike, formatQuantity } from "./quantity.ts";
import { mean, normalise, normalisedUnit, pointAt, readRuns, reduce } from "./reading.ts";
import { indexOfAxis, oneOf } from "./refusal.ts";
import type { ResultLookup } from "./results.ts";

export interface Verdict {
  /** `input` is shown as "given". */
  readonly status: Agreement | "input" | "error" | "pending";
  /** Our value, or our ranking, in the paper's unit; or why there is none. */
  readonly ours: string;
  readonly paper: string;
  /** In the metric's own unit. A ranking has one for each value ranked. */
  readonly values: readonly number[];
  readonly unit: Unit;
  readonly targets: readonly Target[];
}

export interface ClaimContext {
  readonly study: Study;
  readonly plan: Plan;
  readonly metrics: readonly MetricInfo[];
  readonly results: ResultLookup;
}

type Place = (number | undefined)[];

/** A point's runs, and those that it is set against. */
interface Pair {
  readonly runs: readonly Run[];
  readonly other: readonly Run[];
}

/** Throws `InputError` if the claim does not fit its figure, whether or not there are results. */
export function judge(claim: Claim, { study, plan, metrics, results }: ClaimContext): Verdict {
  const formula = parseFormula(claim.metric || onlyMetric(study), metrics);
  const how = normalising(claim);
  if (how && !hasOther(claim) && Object.keys(study.baseline).length === 0) {
    throw inputError("The claim has nothing to compare with.", "Add `against`, or a baseline.");
  }
  const unit = normalisedUnit(formula.unit, how);
  const targets = targetsOf(claim, unit, how);
  const ranked = claim.rising?.values;
  const stated = { paper: claim.paper || (ranked?.join(" < ") ?? ""), unit, targets };
  const values: number[] = [];
  for (const pairs of pairsOf(claim, plan)) {
    const readings = pairs.map(({ runs, other }) => {
      const value = readRuns(runs, formula, results);
      return how ? normalise(value, readRuns(other, formula, results), how) : value;
    });
    const reading = reduce(readings, claim.over ?? "mean", how);
    if (!reading) return { ...stated, status: "pending", ours: "", values: [] };
    if ("lack" in reading) return { ...stated, status: "error", ours: reading.lack, values: [] };
    values.push(mean(reading.values));
  }
  const [model] = targets;
  const show = (value: number): string =>
    model ? formatLike(value, model) : formatQuantity(value, unit, 4);
  const ours = ranked ? ranking(ranked, values, show) : show(values[0] ?? NaN);
  const agreed = agreement(values, targets, claim, how);
  const isGiven = claim.grade === "input" || (claim.given !== "" && agreed === "holds");
  return { ...stated, status: isGiven ? "input" : agreed, ours, values };
}

/** The runs that `judge` reads. */
export function runsRead(claim: Claim, plan: Plan): Run[] {
  return pairsOf(claim, plan)
    .flat()
    .flatMap(({ runs, other }) => [...runs, ...other]);
}

const hasOther = ({ against }: Claim): boolean => Object.keys(against).length > 0;

const normalising = (claim: Claim): Normalising | null =>
  claim.normalise ?? (hasOther(claim) ? "ratio" : null);

/** For each value that the claim reads, the points that are reduced to it. */
function pairsOf(claim: Claim, plan: Plan): Pair[][] {
  const { rising } = claim;
  const against = locate(claim.against, plan);
  const places = rising?.values.map((value) => ({ ...claim.at, [rising.axis]: value }));
  return (places ?? [claim.at]).map((where) =>
    openPoints(locate(where, plan), claim, plan).map((at) => {
      const { runs, baseline } = pointAt(plan, at);
      const otherAt = at.map((tick, n) => against[n] ?? tick);
      const other = hasOther(claim) ? pointAt(plan, otherAt).runs : baseline;
      return { runs, other: normalising(claim) ? other : [] };
    }),
  );
}

function onlyMetric({ chart: { metrics } }: Study): string {
  if (metrics.length === 1 && metrics[0]) return metrics[0];
  throw inputError("The claim does not say what it reads.", "Add `metric` to it.");
}

export function locate(where: Record<string, string>, { axes }: Plan): Place {
  const place: Place = axes.map(({ ticks }) => (ticks.length === 1 ? 0 : undefined));
  if (Object.keys(where).length === 0) return axes.map(() => undefined);
  for (const [name, value] of Object.entries(where)) {
    const index = indexOfAxis(axes, name);
    const axis = axes[index];
    if (axis) place[index] = indexOfTick(axis, value);
  }
  return place;
}

function openPoints(place: Place, claim: Claim, { axes }: Plan): number[][] {
  const open = axes.filter(({ ticks }, axis) => place[axis] === undefined && ticks.length > 1);
  if (open.length > 0 && !claim.over) {
    throw inputError(
      `The claim leaves ${oneOf(open.map(({ name }) => name))} open.`,
      'Give a value in `at`, or add `over = "mean"`, "least" or "greatest".',
    );
  }
  const choices = axes.map(({ ticks }, axis) => {
    const tick = place[axis];
    return tick === undefined ? ticks.map((_, index) => index) : [tick];
  });
  return combinations(choices);
}

function ranking(
  names: readonly string[],
  values: readonly number[],
  show: (value: number) => string,
): string {
  const sorted = values.map((value, index) => ({ value, name: names[index] }));
  sorted.sort((a, b) => a.value - b.value);
  return sorted
    .map(({ value, name }, index) => {
      const sign = index === 0 ? "" : value === sorted[index - 1]?.value ? " = " : " < ";
      return `${sign}${name} (${show(value)})`;
    })
    .join("");
}
