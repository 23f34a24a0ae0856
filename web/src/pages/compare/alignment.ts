// Runs of one script on one timeline. A script line lasts as long as it does in its longest run,
// and the others wait at the line's last step.
import { stepAt } from "../../client/position.ts";
import type {
  CommandResult,
  LineStart,
  Misread,
  Outcome,
  Progress,
} from "../../client/protocol/index.ts";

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

export interface Reach {
  progress: { state: string; line: number };
  report: { results: CommandResult[] };
  overview: { misreads: Misread[] };
}

/**
 * What came of a script line: its outcome, and any bad data that was accepted on the way, as in a
 * workload. Null if the run never got through the line.
 */
export function outcomesAt(run: Reach | null, line: number): Outcome[] | null {
  if (!run || (run.progress.state !== "finished" && line >= run.progress.line)) return null;
  const own = run.report.results.findLast((result) => result.line === line)?.outcome;
  const bad = run.overview.misreads.filter((misread) => misread.line === line);
  return [...new Set([...(own ? [own] : []), ...bad.map(({ grade }) => grade).sort()])];
}

/** The script lines that anything came of in any run, in order. */
export function judgedLines(runs: (Reach | null)[]): number[] {
  const found = runs.flatMap((run) =>
    run ? [...run.report.results, ...run.overview.misreads] : [],
  );
  return [...new Set(found.map(({ line }) => line))].sort((first, second) => first - second);
}

/** The first script line that two runs got through with different outcomes. */
export function partingLine(runs: (Reach | null)[]): number | undefined {
  return judgedLines(runs).find(
    (line) => new Set(runs.flatMap((run) => outcomesAt(run, line)?.join() ?? [])).size > 1,
  );
}
