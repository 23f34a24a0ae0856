// The rules by which our values agree with a paper's. docs/papers.md states them.
import { inputError } from "../problem.ts";
import type { Claim, Normalising, Unit } from "../protocol/index.ts";
import { fitsUnit, formatQuantity, parseQuantity, type Quantity } from "./quantity.ts";
import { parity } from "./reading.ts";

const BAND = 0.25;
/** A ratio this close to 1, either way, is graded on its distance from 1. */
const NEAR_ONE = 1.5;
/** Allows for floating-point error, and for nothing else. */
const EPSILON = 1e-12;

export type Agreement = "holds" | "same-direction" | "misses";

/** A number that a paper states, and the values of ours that agree with it. */
export interface Target extends Quantity {
  readonly low: number;
  readonly high: number;
}

export function readPublished(text: string, unit: Unit): Quantity {
  const quantity = parseQuantity(text);
  if (quantity && fitsUnit(quantity, unit)) return quantity;
  throw inputError(
    `\`${text}\` is not a value of the kind that is measured here.`,
    `Write it in quotes as the paper prints it, like "${formatQuantity(12.5, unit)}".`,
  );
}

/** One for each value that the claim reads; none for a ranking that states no numbers. */
export function targetsOf(claim: Claim, unit: Unit, how: Normalising | null): Target[] {
  const { paper, grade, rising } = claim;
  if (grade === "order" && !rising && !how) {
    throw inputError("An `order` claim ranks nothing here.", "Add `rising` or `against` to it.");
  }
  const texts = rising ? paper.split(/,? (?:and|against|<) |, /) : [paper];
  const isNumber = (text: string): boolean => {
    const quantity = parseQuantity(text);
    return quantity !== null && fitsUnit(quantity, unit);
  };
  if (rising && !(texts.length === rising.values.length && texts.every(isNumber))) return [];
  return texts.map((text) => {
    const [, bound, number = ""] = /^(?:at (least|most) )?(.*)$/s.exec(text) ?? [];
    const stated = readPublished(number, unit);
    const { value, rounding } = stated;
    if (bound === "least") return { ...stated, low: value, high: Infinity };
    if (bound === "most") return { ...stated, low: -Infinity, high: value };
    const nearOne = how && parity(how) === 1 && value < NEAR_ONE && value > 1 / NEAR_ONE;
    const band = grade === "exact" ? 0 : BAND * Math.abs(nearOne ? value - 1 : value);
    const slack = Math.max(band, rounding);
    return { ...stated, low: value - slack, high: value + slack };
  });
}

export function isWithin(ours: number, { low, high }: Pick<Target, "low" | "high">): boolean {
  const error = Math.abs(ours) * EPSILON;
  return ours + error >= low && ours - error <= high;
}

export function agreement(
  values: readonly number[],
  targets: readonly Target[],
  { grade, rising }: Claim,
  how: Normalising | null,
): Agreement {
  const close = targets.every((target, n) => isWithin(values[n] ?? NaN, target));
  if (rising) {
    const rises = values.every((next, n) => n === 0 || next > (values[n - 1] ?? NaN));
    return !rises ? "misses" : close ? "holds" : "same-direction";
  }
  if (close) return "holds";
  const [[ours = NaN], [target]] = [values, targets];
  // A bound that is broken has no direction left to agree in.
  if (grade !== "order" || !how || !target || target.high - target.low === Infinity)
    return "misses";
  const side = (value: number): number => Math.sign(value - parity(how));
  return side(ours) === side(target.value) ? "same-direction" : "misses";
}
