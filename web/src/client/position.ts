import type { LineStart, Overview, Progress } from "./protocol/index.ts";

/**
 * A point in a run by its script line, which keeps its meaning when the number of steps changes.
 * `offset` counts steps from the line's first, and never leads out of the line.
 */
export type Anchor = { line: number; offset: number | "end" } | "end";

export type Position = { step: number } | Anchor;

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
  const offset = position.offset === "end" ? Infinity : position.offset;
  const step = Math.min(start.step + offset, lastOfLine(index, { progress, overview }));
  return stepAt({ step }, { progress, overview });
}

/** A finished run's last step belongs to no line. A line that is still running has no last step. */
function lastOfLine(index: number, { progress, overview }: Extent): number {
  const end = progress.state === "finished" ? progress.steps : Infinity;
  return (overview.lines[index + 1]?.step ?? end) - 1;
}

/**
 * What a link or an edit keeps of a step, or nothing at the run's start. A line's last step tells
 * its outcome, so it stays the last however long the line becomes.
 */
export function anchorOf(step: number, run: Extent | null): Anchor | undefined {
  if (!run) return undefined;
  if (step > 0 && step >= run.progress.steps && run.progress.state !== "running") return "end";
  const index = run.overview.lines.findLastIndex((line) => line.step <= step);
  const start = run.overview.lines[index];
  if (!start) return undefined;
  const isLast = step !== start.step && step === lastOfLine(index, run);
  return { line: start.line, offset: isLast ? "end" : step - start.step };
}

/** The nearest start of a script line after or before `step`. */
export function lineStep(lines: LineStart[], step: number, direction: "next" | "previous"): number {
  return direction === "next"
    ? (lines.find((line) => line.step > step)?.step ?? Infinity)
    : (lines.findLast((line) => line.step < step)?.step ?? 0);
}
