import type { Core } from "../../web/src/client/core.ts";
import {
  type Benchmark,
  leastOfRounds,
  type Measurement,
  scenarioOf,
  secondsOf,
  timeRun,
} from "../benchmark.ts";

function secondsToRun(core: Core, workload: string, count: number, fidelity: string): number {
  const script = `workload ${workload} count=${count} writes=30%`;
  const { simulation, seconds } = timeRun(core, scenarioOf("horus", script, { fidelity }));
  simulation.free();
  return seconds;
}

function measure(core: Core, workload: string, count: number): Measurement {
  const { timing, real, bare } = leastOfRounds(() => ({
    timing: secondsToRun(core, workload, count, "timing"),
    real: secondsToRun(core, workload, count, "real"),
    bare: secondsOf(() => core.repeatCipherCalls()),
  }));
  return { "timing s": timing, "bare s": bare, "real s": real, ratio: real / (timing + bare) };
}

export default {
  title: "real against timing plus the same AES and SipHash calls made alone: bmt on horus, 1 GiB",
  cases: {
    sequential: (core) => measure(core, "sequential footprint=1GiB", 1_000_000),
    zipf: (core) => measure(core, "zipf footprint=1GiB", 1_000_000),
    uniform: (core) => measure(core, "uniform footprint=1GiB", 500_000),
  },
} satisfies Benchmark;
