// Runs of one script on one timeline. A script line lasts as long as it does in its longest run,
// and the others wait at the line's last step.
import { stepAt } from "../../client/position.ts";
import type { CommandResult, LineStart, Outcome, Progress } from "../../client/protocol/index.ts";

export interface Extent {
  progress: Pick<Progress, "steps" | "state">;
  overview: { lines: LineStart[] };
}

/** A finished run's last step belongs to no line, and all runs take it together. */
const scriptSteps = ({ progress }: Extent): number =>
  progress.steps - (progress.state === "finished" ? 1 : 0);

/** The steps that a run spends in a script line, as far as it has come. */
function lengthOf(run: Extent, line: number): number {
  const { overview } = run;
  const index = overview.lines.findIndex((start) => start.line === line);
  const start = overview.lines[index];
  return start ? (overview.lines[index + 1]?.step ?? scriptSteps(run) + 1) - start.step : 0;
}

export function mergeRuns(runs: Extent[], finished: boolean): Extent {
  const starts = new Map(runs.flatMap(({ overview }) => overview.lines.map((s) => [s.line, s])));
  let step = 1;
  const lines = [...starts.values()]
    .sort((first, second) => first.line - second.line)
    .map((start) => {
      const merged = { ...start, step };
      step += Math.max(...runs.map((run) => lengthOf(run, start.line)));
      return merged;
    });
  const progress: Extent["progress"] = finished
    ? { steps: step, state: "finished" }
    : { steps: step - 1, state: "running" };
  return { progress, overview: { lines } };
}

/** The step of `to` at the same point of the same script line as `step` of `from`. */
export function translate(step: number, from: Extent, to: Extent): number {
  if (step > scriptSteps(from)) return to.progress.steps;
  const start = from.overview.lines.findLast((line) => line.step <= step);
  if (!start) return 0;
  const position = { line: start.line, offset: step - start.step };
  // A run that has not come so far waits at its last step in a line.
  return Math.min(stepAt(position, to) ?? Infinity, scriptSteps(to));
}

/** The step at which a script line has just finished. */
export function endOfLine(run: Extent, line: number): number {
  return (run.overview.lines.find((start) => start.line > line)?.step ?? scriptSteps(run) + 1) - 1;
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
