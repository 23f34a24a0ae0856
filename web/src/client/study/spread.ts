// What a point's seeds give together: their mean, and an interval round it.
import { mean, type Reading } from "./reading.ts";

export interface Spread {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

/** Student's t at 97.5%, for 1 to 10 degrees of freedom. */
const STUDENT = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

/** Beyond the table, the first terms of its series in 1 / freedom are good to three decimals. */
const student = (freedom: number): number =>
  STUDENT[freedom - 1] ?? 1.96 + 2.3723 / freedom + 2.8225 / freedom ** 2 + 2.556 / freedom ** 3;

/** From the least to the greatest, or else the 95% confidence interval of the mean. */
export function spread(reading: Reading, confidence = false): Spread | null {
  if (!reading || "lack" in reading) return null;
  const { values } = reading;
  const [middle, freedom] = [mean(values), values.length - 1];
  if (!confidence || freedom === 0)
    return { mean: middle, low: Math.min(...values), high: Math.max(...values) };
  const error = Math.sqrt(mean(values.map((value) => (value - middle) ** 2)) / freedom);
  const half = student(freedom) * error;
  return { mean: middle, low: middle - half, high: middle + half };
}
