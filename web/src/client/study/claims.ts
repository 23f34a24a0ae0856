// Grading a paper's claim. Whether it holds is computed here, and written nowhere.
import { inputError } from "../problem.ts";
import type { Claim, MetricInfo, Normalising, Study, Unit } from "../protocol/index.ts";
import { indexOfTick } from "./axes.ts";
import { parseFormula } from "./formula.ts";
import { combinations, type Plan } from "./plan.ts";
import { fitsUnit, formatLike, formatQuantity, parseQuantity, type Quantity } from "./quantity.ts";
import {
  mean,
  normalise,
  normalisedUnit,
  parity,
  pointAt,
  type Reading,
  readRuns,
  reduce,
} from "./reading.ts";
import { indexOfAxis, oneOf } from "./refusal.ts";
import type { Results } from "./results.ts";

export const BAND = 0.25;
/** A ratio this close to 1, either way, is graded on its distance from 1. */
const NEAR_ONE = 1.5;

export interface Verdict {
  readonly status: "holds" | "misses" | "input" | "error" | "pending";
  /** Our value, or our ranking, in the paper's unit; or why there is none. */
  readonly ours: string;
  readonly paper: string;
  /** In the metric's own unit. A ranking has one for each value ranked. */
  readonly values: readonly number[];
}

export interface ClaimContext {
  readonly study: Study;
  readonly plan: Plan;
  readonly metrics: readonly MetricInfo[];
  readonly results: Results;
}

type Place = (number | undefined)[];
type Stated = Quantity & { readonly bound?: string };

/** Throws `InputError` if the claim does not fit its figure, whether or not there are results. */
export function judge(claim: Claim, context: ClaimContext): Verdict {
  const { study, plan, metrics, results } = context;
  const formula = parseFormula(claim.metric || onlyMetric(study), metrics);
  const against = locate(claim.against, plan);
  const hasOther = against.some((tick) => tick !== undefined);
  const how = claim.normalise ?? (hasOther ? "ratio" : null);
  if (how && !hasOther && Object.keys(study.baseline).length === 0) {
    throw inputError("The claim has nothing to compare with.", "Add `against`, or a baseline.");
  }
  const unit = normalisedUnit(formula.unit, how);

  function read(where: Record<string, string>): Reading {
    const readings = openPoints(locate(where, plan), claim, plan).map((at) => {
      const { runs, baseline } = pointAt(plan, at);
      const other = hasOther
        ? pointAt(
            plan,
            at.map((tick, n) => against[n] ?? tick),
          ).runs
        : baseline;
      const value = readRuns(runs, formula, results);
      return how ? normalise(value, readRuns(other, formula, results), how) : value;
    });
    return reduce(readings, claim.over ?? "mean");
  }

  const { rising } = claim;
  const places = rising?.values.map((value) => ({ ...claim.at, [rising.axis]: value }));
  const stated = rising ? null : readStated(claim, unit, how);
  const paper = claim.paper || (rising?.values.join(" < ") ?? "");
  const values: number[] = [];
  for (const reading of (places ?? [claim.at]).map(read)) {
    if (!reading) return { status: "pending", ours: "", paper, values: [] };
    if ("lack" in reading) return { status: "error", ours: reading.lack, paper, values: [] };
    values.push(mean(reading.values));
  }
  const [value = NaN] = values;
  const ours = stated ? formatLike(value, stated) : ranking(rising?.values ?? [], values, unit);
  if (claim.grade === "input") return { status: "input", ours, paper, values };
  const holds = stated
    ? agrees(value, stated, claim, how)
    : values.every((next, index) => index === 0 || next > (values[index - 1] ?? NaN));
  return { status: holds ? "holds" : "misses", ours, paper, values };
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

export function readPublished(text: string, unit: Unit): Quantity {
  const quantity = parseQuantity(text);
  if (quantity && fitsUnit(quantity, unit)) return quantity;
  throw inputError(
    `\`${text}\` is not a value of the kind that is measured here.`,
    `Write it in quotes as the paper prints it, like "${formatQuantity(12.5, unit)}".`,
  );
}

function readStated({ paper, grade }: Claim, unit: Unit, how: Normalising | null): Stated {
  if (grade === "order" && !how) {
    throw inputError("An `order` claim ranks nothing here.", "Add `rising` or `against` to it.");
  }
  const [, bound, number = ""] = /^(?:at (least|most) )?(.*)$/s.exec(paper) ?? [];
  return { ...readPublished(number, unit), bound };
}

function agrees(ours: number, stated: Stated, { grade }: Claim, how: Normalising | null): boolean {
  const { value, rounding, bound } = stated;
  const level = how ? parity(how) : 0;
  if (grade === "order") return Math.sign(ours - level) === Math.sign(value - level);
  const nearOne = level === 1 && value < NEAR_ONE && value > 1 / NEAR_ONE;
  const band = grade === "band" ? BAND * Math.abs(nearOne ? value - 1 : value) : 0;
  const slack = Math.max(band, rounding) * (1 + 1e-9);
  const [high, low] = [ours > value + slack, ours < value - slack];
  return !(high && bound !== "least") && !(low && bound !== "most");
}

function ranking(names: readonly string[], values: readonly number[], unit: Unit): string {
  const sorted = values.map((value, index) => ({ value, name: names[index] }));
  sorted.sort((a, b) => a.value - b.value);
  return sorted
    .map(({ value, name }, index) => {
      const sign = index === 0 ? "" : value === sorted[index - 1]?.value ? " = " : " < ";
      return `${sign}${name} (${formatQuantity(value, unit, 4)})`;
    })
    .join("");
}
