// Whether a question gets an answer from the run, and so has choices for students.
import type { Problem } from "../../../client/protocol/index.ts";
import { scenesOf } from "../../../session/scenes.ts";
import type { Run } from "../../../session/state.ts";

export type Lack = Pick<Problem, "cause" | "fix">;
export type MetricsAt = (step: number) => Promise<Record<string, number>>;

export const NOTHING_RUNS: Lack = {
  cause: "After the question, nothing runs that could answer it, so students get no choices.",
  fix: "Put it before the line whose result it asks for.",
};

/** Whether the first outcome in these lines is one that a student can be asked for. */
function isAskable({ report }: Run, lines: { line: number }[]): boolean {
  const first = report.results.find((result) => lines.some(({ line }) => line === result.line));
  return first !== undefined && first.outcome !== "unchecked";
}

/** Why a question just before line `from` has no answer, or null if it has one. */
export async function lackOf(
  run: Run,
  from: number,
  metric: string | null,
  metricsAt: MetricsAt,
): Promise<Lack | null> {
  const scene = scenesOf(run).findLast(({ spoken }) => (spoken?.line ?? 0) < from);
  const commands = scene?.commands.filter(({ line }) => line >= from) ?? [];
  if (!scene || commands.length === 0) return NOTHING_RUNS;
  if (metric ? metric in (await metricsAt(scene.last + 1)) : isAskable(run, commands)) return null;
  const wanted = metric ? `\`${metric}\`` : "a checked outcome";
  return {
    cause: `No line in the question's scene gives ${wanted}, so students get no choices.`,
    fix: metric
      ? "Move the question, or ask for another metric."
      : "Put it before a read, scan, comparison or recovery, or ask for a metric.",
  };
}

/** The first of the script's questions that has no answer. */
export async function firstUnanswered(
  run: Run,
  metricsAt: MetricsAt,
): Promise<(Lack & { line: number }) | null> {
  for (const cue of run.overview.cues) {
    const lack = cue.kind === "ask" && (await lackOf(run, cue.line + 1, cue.metric, metricsAt));
    if (lack) return { ...lack, line: cue.line };
  }
  return null;
}

/**
 * A new question that has an answer and takes none from another: about the nearest outcome from
 * line `near` on or, if none is free, about the time that a command takes.
 */
export function suggestQuestion(run: Run, near: number): { place: number; metric: string } | null {
  const free = scenesOf(run).flatMap(({ spoken, commands }) => {
    if (spoken?.kind !== "ask") return commands;
    const answer = spoken.metric ? -1 : commands.findIndex((line) => isAskable(run, [line]));
    return answer < 0 ? [] : commands.slice(answer + 1);
  });
  const outcomes = free.filter((line) => isAskable(run, [line]));
  const lines = outcomes.length > 0 ? outcomes : free;
  const chosen = lines.find(({ line }) => line >= near) ?? outcomes.at(-1) ?? free[0];
  return chosen ? { place: chosen.line, metric: outcomes.length > 0 ? "" : "time_ns" } : null;
}
