// A thread that runs the scenarios that it is sent, one at a time.
import { parentPort } from "node:worker_threads";
import type { Report, Scenario } from "../../web/src/client/protocol/index.ts";
import { resultOfError, resultOfReport } from "../../web/src/client/study/results.ts";
import { openCore } from "../package.ts";
import { readTraces, type Supplied } from "../trace-run.ts";
import type { Whereabouts } from "../trace-sources.ts";

export interface Job {
  readonly scenario: Scenario;
  readonly where: Whereabouts;
}

const core = await openCore();
let last: { script: string; supplied: Supplied } | undefined;

/** Points that share a script share its traces, which are slow to read. */
async function run({ scenario, where }: Job): Promise<Report> {
  if (last?.script !== scenario.script) {
    last = undefined;
    last = { script: scenario.script, supplied: await readTraces(core, scenario, where) };
  }
  return last.supplied.run(scenario);
}

parentPort?.on("message", (job: Job) => {
  void run(job)
    .then(resultOfReport, resultOfError)
    .then((result) => parentPort?.postMessage(result));
});
