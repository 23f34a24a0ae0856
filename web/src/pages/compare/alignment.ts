// Runs of one script on one timeline. A script line lasts as long as it does in its longest run,
// and the others wait at the line's last step.
import type { CommandResult, LineStart, Outcome } from "../../client/protocol/index.ts";
import { stepAt } from "../../session/position.ts";

export interface Extent {
  progress: { steps: number };
  overview: { lines: LineStart[] };
}

/** The steps that a run spends in a script line, as far as it has come. */
function lengthOf({ progress, overview }: Extent, line: number): number {
  const index = overview.lines.findIndex((start) => start.line === line);
  const start = overview.lines[index];
  return start ? (overview.lines[index + 1]?.step ?? progress.steps + 1) - start.step : 0;
}

export function mergeRuns(runs: Extent[]): Extent {
  const starts = new Map(runs.flatMap(({ overview }) => overview.lines.map((s) => [s.line, s])));
  let step = 1;
  const lines = [...starts.values()]
    .sort((first, second) => first.line - second.line)
    .map((start) => {
      const merged = { ...start, step };
      step += Math.max(...runs.map((run) => lengthOf(run, start.line)));
      return merged;
    });
  return { progress: { steps: step - 1 }, overview: { lines } };
}

/** The step of `to` at the same point of the same script line as `step` of `from`. */
export function translate(step: number, from: Extent, to: Extent): number {
  const start = from.overview.lines.findLast((line) => line.step <= step);
  if (!start) return 0;
  const position = { line: start.line, offset: step - start.step };
  const extent = { ...to, progress: { steps: to.progress.steps, state: "finished" as const } };
  return stepAt(position, extent) ?? 0;
}

/** A run's outcome in a script line: undefined if it has none there, null if it never got through. */
export type LineOutcome = Outcome | undefined | null;

export interface Reach {
  progress: { state: string; line: number };
  report: { results: CommandResult[] };
}

export function outcomeAt(run: Reach | null, line: number): LineOutcome {
  if (!run || (run.progress.state !== "finished" && line >= run.progress.line)) return null;
  return run.report.results.findLast((result) => result.line === line)?.outcome;
}

/** The first script line that two runs got through with different outcomes. */
export function partingLine(runs: (Reach | null)[]): number | undefined {
  const lines = new Set(runs.flatMap((run) => run?.report.results.map(({ line }) => line) ?? []));
  return [...lines]
    .sort((first, second) => first - second)
    .find((line) => {
      const outcomes = runs.map((run) => outcomeAt(run, line));
      return new Set(outcomes.filter((outcome) => outcome !== null)).size > 1;
    });
}
