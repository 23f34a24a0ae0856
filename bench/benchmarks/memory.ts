import type { Core } from "../../web/src/client/core.ts";
import {
  type Benchmark,
  leastOfRounds,
  type Measurement,
  scenarioOf,
  timeRun,
} from "../benchmark.ts";

// The first fits in the last-level cache. The rest miss it, and the random ones the metadata caches.
const WORKLOADS = {
  cached: "uniform footprint=4MiB",
  sequential: "sequential footprint=1GiB",
  strided: "strided footprint=1GiB",
  zipf: "zipf footprint=1GiB",
  uniform: "uniform footprint=1GiB",
  chase: "chase footprint=1GiB",
};

const REQUESTS = 1_000_000;

function measure(core: Core, workload: string, fidelity: string): Measurement {
  const script = `workload ${workload} count=${REQUESTS} writes=30%`;
  const scenario = scenarioOf("horus", script, { "memory.protection": "bmt", fidelity });
  const { seconds, transfers } = leastOfRounds(() => {
    const { simulation, seconds } = timeRun(core, scenario);
    const { metrics } = simulation.report();
    simulation.free();
    return { seconds, transfers: metrics["memory.requests"] ?? NaN };
  });
  return {
    "requests/s": REQUESTS / seconds,
    "memory accesses/request": transfers / REQUESTS,
  };
}

export default {
  title: "bmt on the horus preset: a million loads and stores, 30% of them stores",
  cases: Object.fromEntries(
    ["timing", "real"].flatMap((fidelity) =>
      Object.entries(WORKLOADS).map(([name, workload]) => [
        `${fidelity} ${name}`,
        (core: Core) => measure(core, workload, fidelity),
      ]),
    ),
  ),
} satisfies Benchmark;
