/** Below this, a difference from 1 is the arithmetic's own. */
const NOISE = 1e-9;

/** Significant digits for a ratio or a share: `usual`, or as many as tell it from 1, as in 1.0034. */
export function digitsNearOne(value: number, usual: number): number {
  const gap = Math.abs(value - 1);
  if (gap < NOISE || !(gap < 10 ** (1 - usual))) return usual;
  const decimals = 1 - Math.floor(Math.log10(gap));
  return decimals + (value > 1 ? 1 : 0);
}
