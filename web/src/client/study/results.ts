// What a run leaves behind, and the sharing of runs among workers.
import { formatProblem, InputError } from "../problem.ts";
import type { Report } from "../protocol/index.ts";
import type { MetricValues } from "./formula.ts";
import type { Run } from "./plan.ts";

export type Result =
  | {
      readonly status: "ok";
      readonly metrics: MetricValues;
      /** Of the last command that had one. */
      readonly outcome: string;
      readonly notes: readonly string[];
    }
  /** Bad input is refused; a fault in Offchip fails. */
  | { readonly status: "refused" | "failed"; readonly reason: string };

/** By the run's key. */
export type Results = ReadonlyMap<string, Result>;

/** All that charts and exports need of them, so that they may stay on disk. */
export type ResultLookup = Pick<Results, "get">;

export function resultOfReport({ metrics, results, expectations, notes }: Report): Result {
  const unmet = expectations
    .filter(({ passed }) => !passed)
    .map(({ line, command, skipped, found }) => {
      const why = skipped ? "was skipped by the power cut" : `found ${found}`;
      return `Script line ${line}, \`${command}\`, ${why}.`;
    });
  const outcome = results.at(-1)?.outcome ?? "";
  return { status: "ok", metrics, outcome, notes: [...notes, ...unmet] };
}

export function resultOfError(error: unknown): Result {
  if (error instanceof InputError) {
    const reasons = error.problems.slice(0, 3).map((problem) => formatProblem(problem));
    return { status: "refused", reason: reasons.join(" ").replaceAll("\n  ", " ") };
  }
  const detail = error instanceof Error ? error.message : String(error);
  return { status: "failed", reason: `The simulator stopped: ${detail}` };
}

/** A thread with a core of its own. After a failure it starts afresh. */
export interface Lane {
  run(run: Run): Promise<Result>;
  close(): void;
}

export interface PoolOptions {
  readonly lanes: number;
  openLane(): Lane;
  onResult(run: Run, result: Result): void;
  readonly signal?: AbortSignal;
}

/** Hands out the runs in order. Resolves when all are done, or at once when `signal` aborts. */
export async function runPool(runs: readonly Run[], options: PoolOptions): Promise<void> {
  const { signal } = options;
  const queue = runs.values();
  const lanes = Array.from({ length: Math.min(options.lanes, runs.length) }, options.openLane);
  const work = async (lane: Lane): Promise<void> => {
    for (const run of queue) {
      if (signal?.aborted) return;
      const result = await lane.run(run);
      if (!signal?.aborted) options.onResult(run, result);
    }
    // A lane's heap never shrinks, so an idle one goes before the others have finished.
    lane.close();
  };
  const aborted = new Promise((resolve) => signal?.addEventListener("abort", resolve));
  try {
    await Promise.race([Promise.all(lanes.map(work)), aborted]);
  } finally {
    lanes.forEach((lane) => lane.close());
  }
}
