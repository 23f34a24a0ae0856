// An axis's ranges: "0% to 100% step 25%" and "8 KiB to 1 MiB times 2".
import { inputError } from "../problem.ts";
import { parseQuantity, writeQuantity } from "./quantity.ts";

const MOST_VALUES = 1000;
const MOST_IN_A_LIST = 10_000;
const FIX = "Write it like `0% to 100% step 25%` or `8 KiB to 1 MiB times 2`.";

/** A list of values and ranges. It is refused as it grows, since a few ranges stand for very many. */
export function expandValues(texts: readonly string[], expand = expandValue): string[] {
  const values: string[] = [];
  for (const text of texts) {
    if (values.push(...expand(text)) <= MOST_IN_A_LIST) continue;
    const cause = `The list is over its limit of ${MOST_IN_A_LIST.toLocaleString("en-US")} values.`;
    throw inputError(cause, "Use fewer values, or longer steps.");
  }
  return values;
}

/** The values that one entry of an axis stands for. Anything but a range stands for itself. */
export function expandValue(text: string): string[] {
  const [, from, to, manner, by = ""] =
    /^(\d.{0,40}?)\s+to\s+(\d.{0,40}?)(?:\s+(step|times)\s+(.+))?$/i.exec(text.trim()) ?? [];
  if (!from || !to) return [text.trim()];
  const refuse = (why: string): Error => inputError(`The range \`${text}\` ${why}.`, FIX);
  if (!manner) throw refuse("has no `step` or `times`");
  const [first, last, stride] = [from, to, by].map(parseQuantity);
  if (!first || !last || !stride) throw refuse("holds something that is not a number");
  const multiplies = manner.toLowerCase() === "times";
  const { family } = last;
  const alike = [first, ...(multiplies ? [] : [stride])].every(
    (part) => part.family === family || (!part.family && (part.value === 0 || family === "bytes")),
  );
  if (!alike || (multiplies && stride.family)) throw refuse("mixes units");
  if (last.value < first.value) throw refuse("ends before it begins");
  if (multiplies ? stride.value <= 1 || first.value <= 0 : stride.value <= 0) {
    throw refuse("never reaches its end");
  }
  const values: string[] = [];
  for (let index = 0; index <= MOST_VALUES; index++) {
    const value = multiplies
      ? first.value * stride.value ** index
      : first.value + stride.value * index;
    if (value > last.value * (1 + 1e-12)) return values;
    values.push(writeQuantity(value, family, last));
  }
  throw refuse(`has more than ${MOST_VALUES.toLocaleString("en-US")} values`);
}
