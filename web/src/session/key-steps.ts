// Moving by key steps: the few that tell each script line. A long line has none.
import type { KeyStep } from "../client/protocol/index.ts";
import type { Run } from "./state.ts";

type Extent = Pick<Run, "overview">;

/** The key steps of the line that a step belongs to. */
export function keyStepsAt({ overview }: Extent, step: number): KeyStep[] {
  const line = overview.lines.findLast((start) => start.step <= step)?.line;
  const own = overview.keySteps.filter((key) => key.line === line);
  return step <= (own.at(-1)?.step ?? 0) ? own : [];
}

export function nextKeyStep(run: Extent, step: number): number {
  return keyStepsAt(run, step + 1).find((key) => key.step > step)?.step ?? step + 1;
}

export function previousKeyStep(run: Extent, step: number): number {
  const keys = keyStepsAt(run, step - 1);
  if (keys.length === 0) return step - 1;
  const start = run.overview.lines.findLast((line) => line.step < step)?.step ?? step;
  return keys.findLast((key) => key.step < step)?.step ?? start - 1;
}
