// Work from one version of an assignment, in another that has more or fewer gaps or settings.
import type { Core } from "../core.ts";
import type { Task } from "../protocol/index.ts";
import { type Attempt, NO_ATTEMPT, Template } from "./attempt.ts";
import { judge } from "./judge.ts";

/** Each costs a run. */
const MOST_TRIED = 24;

const join = (...gaps: string[]): string => gaps.filter((gap) => gap.trim()).join("\n");

/** The ways to have `count` gaps that keep their order. The first loses no line that has a place. */
function* arrangements(gaps: readonly string[], count: number): Generator<readonly string[]> {
  if (gaps.length === count || count === 0) return yield gaps.slice(0, count);
  if (gaps.length < count) {
    for (let at = gaps.length; at >= 0; at--) yield* arrangements(gaps.toSpliced(at, 0, ""), count);
    return;
  }
  for (let at = gaps.length - 2; at >= 0; at--) {
    yield* arrangements(gaps.toSpliced(at, 2, join(...gaps.slice(at, at + 2))), count);
  }
  for (const at of gaps.keys()) yield* arrangements(gaps.toSpliced(at, 1), count);
}

function fittings(task: Task, attempt: Attempt, most: number): Attempt[] {
  const { gapCount } = new Template(task);
  const set = Object.fromEntries(
    Object.entries(attempt.set).filter(([key]) => task.unlock.includes(key)),
  );
  const answer = task.answer === null ? "" : attempt.answer;
  // A link can claim any number of gaps.
  const last = gapCount + MOST_TRIED;
  const written =
    attempt.gaps.length > last ? [join(...attempt.gaps.slice(0, last))] : attempt.gaps;
  if (!join(...written)) return [{ gaps: written.slice(0, gapCount), set, answer }];
  const found: Attempt[] = [];
  for (const gaps of arrangements(written, gapCount)) {
    if (found.push({ gaps, set, answer }) === most) break;
  }
  return found;
}

/** The attempt with only what the task has a place for. Lines of a gap that has gone join the last. */
export function fit(task: Task, attempt: Attempt): Attempt {
  return fittings(task, attempt, 1)[0] ?? NO_ATTEMPT;
}

/** As `fit`, but nothing says which gap came or went, so a way that solves the task is preferred. */
export function refit(core: Core, task: Task, attempt: Attempt, mostUnits: number): Attempt {
  const ways = fittings(task, attempt, MOST_TRIED);
  const solves = (way: Attempt): boolean => judge(core, task, way, mostUnits).passed;
  return (ways.length > 1 ? ways.find(solves) : undefined) ?? fit(task, attempt);
}
