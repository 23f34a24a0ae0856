import { BLOCK_DEFAULTS } from "../bring.ts";
import type { Plan } from "./plan.ts";
import type { ResultLookup } from "./results.ts";

/**
 * What a chart shows when it names no metric. A block trace is replayed at its own arrival times,
 * so its total time says little about the machine: it gets the response time.
 */
export function defaultMetric({ runs }: Plan, results: ResultLookup): string {
  let replayed = false;
  for (const { key, scenario } of runs) {
    if (!/^\s*trace\s/im.test(scenario.script)) return "time_ns";
    const result = results.get(key);
    if (result?.status !== "ok") continue;
    const { metrics } = result;
    replayed = BLOCK_DEFAULTS.metric in metrics && !metrics["core.accesses"];
    if (!replayed) break;
  }
  return replayed ? BLOCK_DEFAULTS.metric : "time_ns";
}
