export const SPEEDS = [0.25, 0.5, 1, 2, 4, 10, 100, 1_000, 10_000, 100_000] as const;
export const NORMAL_SPEED = 1;

/** Long enough to follow a block and take in a short caption. */
const READING_MS = 1_500;

export const stepMsAt = (speed: number): number => READING_MS / speed;

export function nextSpeed(speed: number, change: 1 | -1): number {
  return SPEEDS[SPEEDS.findIndex((listed) => listed === speed) + change] ?? speed;
}
