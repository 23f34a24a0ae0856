import type { Core } from "../../web/src/client/core.ts";
import {
  type Benchmark,
  leastOfRounds,
  type Measurement,
  scenarioOf,
  secondsOf,
  timeRun,
} from "../benchmark.ts";

function measure(core: Core, workload: string, count: number): Measurement {
  const script = `workload ${workload} count=${count} writes=30%`;
  const run = (fidelity: string): { seconds: number; pads: number; hashes: number } => {
    const { simulation, seconds } = timeRun(core, scenarioOf("horus", script, { fidelity }));
    const { "memory.pads": pads = 0, "memory.hashes": hashes = 0 } = simulation.report().metrics;
    simulation.free();
    return { seconds, pads, hashes };
  };
  const { timing, real, bare } = leastOfRounds(() => {
    const { seconds, pads, hashes } = run("timing");
    const bare = secondsOf(() => core.bareCipherCalls(pads, hashes));
    return { timing: seconds, real: run("real").seconds, bare };
  });
  return { "timing s": timing, "bare s": bare, "real s": real, ratio: real / (timing + bare) };
}

export default {
  title:
    "real against timing plus the pads and hashes that it counts, made alone: bmt on horus, 1 GiB",
  cases: {
    sequential: (core) => measure(core, "sequential footprint=1GiB", 1_000_000),
    zipf: (core) => measure(core, "zipf footprint=1GiB", 1_000_000),
    uniform: (core) => measure(core, "uniform footprint=1GiB", 500_000),
  },
} satisfies Benchmark;
