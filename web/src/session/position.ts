import type { LineStart, Overview, Progress } from "../client/protocol/index.ts";
import type { Direction } from "../worker/runner.ts";

/** A point in a run. Given by script line, it keeps its meaning when the machine changes. */
export type Position = { step: number } | { line: number; offset: number } | "end";

interface Extent {
  progress: Pick<Progress, "steps" | "state">;
  overview: Pick<Overview, "lines">;
}

/** The step that a position names, or null while the first pass may yet reach it. */
export function stepAt(position: Position, { progress, overview }: Extent): number | null {
  const beyond = progress.state === "running" ? null : progress.steps;
  if (position === "end") return beyond;
  if ("step" in position) return position.step <= progress.steps ? position.step : beyond;
  const index = overview.lines.findIndex(({ line }) => line >= position.line);
  const start = overview.lines[index];
  if (!start) return beyond;
  const lastOfLine = (overview.lines[index + 1]?.step ?? Infinity) - 1;
  return stepAt(
    { step: Math.min(start.step + position.offset, lastOfLine) },
    { progress, overview },
  );
}

export function positionOf(step: number, { progress, overview }: Extent): Position {
  if (step > 0 && step >= progress.steps && progress.state !== "running") return "end";
  const start = overview.lines.findLast((line) => line.step <= step);
  return start ? { line: start.line, offset: step - start.step } : { step };
}

/** The nearest start of a script line after or before `step`. */
export function lineStep(lines: LineStart[], step: number, direction: Direction): number {
  return direction === "next"
    ? (lines.find((line) => line.step > step)?.step ?? Infinity)
    : (lines.findLast((line) => line.step < step)?.step ?? 0);
}
