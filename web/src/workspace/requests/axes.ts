import { range, type ScaleLogarithmic, scaleLog } from "d3";

/** Room for the labels of the vertical axis. */
export const LEFT = 46;

/** A scale of times between whole powers of ten, with at most `most` of them as ticks. */
export function decades(
  [least, greatest]: readonly [number, number],
  pixels: readonly [number, number],
  most: number,
): { scale: ScaleLogarithmic<number, number>; ticks: number[] } {
  const low = Math.floor(Math.log10(Math.max(least, 1)));
  const high = Math.max(low + 1, Math.ceil(Math.log10(Math.max(greatest, 1))));
  const powers = range(low, high + 1, Math.ceil((high - low + 1) / most));
  return {
    scale: scaleLog([10 ** low, 10 ** high], pixels).clamp(true),
    ticks: powers.map((power) => 10 ** power),
  };
}
