// Running a study's scenarios on worker threads.
import { availableParallelism } from "node:os";
import { inputError } from "../../web/src/client/problem.ts";
import type { Run } from "../../web/src/client/study/plan.ts";
import {
  type Lane,
  type Result,
  resultOfError,
  runPool,
} from "../../web/src/client/study/results.ts";
import { STUDY_WORKER } from "../package.ts";
import { ProgressLine } from "../progress.ts";
import { Thread } from "../thread.ts";
import type { Whereabouts } from "../trace-sources.ts";
import type { Job } from "./worker.ts";

const MOST_JOBS = 1024;

export const JOBS_OPTION = {
  jobs: { value: "N", help: "How many runs at a time; by default, one for each core" },
} as const;

export function readJobs(text?: string): number {
  if (text === undefined) return availableParallelism();
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_JOBS) return Number(text);
  throw inputError(`--jobs is "${text}".`, `Give a whole number from 1 to ${MOST_JOBS}.`);
}

function openLane(where: Whereabouts): Lane {
  const thread = new Thread<Job, Result>(STUDY_WORKER);
  async function run({ scenario }: Run): Promise<Result> {
    const result = await thread.ask({ scenario, where }).catch(resultOfError);
    // After a trap the core's memory cannot be trusted.
    if (result.status === "failed") thread.close();
    return result;
  }
  return { run, close: () => thread.close() };
}

export async function runAll(
  runs: readonly Run[],
  lanes: number,
  keep: (run: Run, result: Result) => void,
  where: Whereabouts = { given: new Map(), folder: undefined },
): Promise<void> {
  const progress = new ProgressLine();
  let done = 0;
  const onResult = (run: Run, result: Result): void => {
    keep(run, result);
    progress.show(`Finished ${++done} of ${runs.length} runs`, done / runs.length);
  };
  try {
    await runPool(runs, { lanes, openLane: () => openLane(where), onResult });
  } finally {
    progress.clear();
  }
}
