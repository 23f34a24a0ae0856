import type { Core } from "../../web/src/client/core.ts";
import { type Benchmark, type Measurement, scenarioOf, timeRun } from "../benchmark.ts";

const REQUESTS = 500_000;

function runOf(core: Core, count: number, seekable: boolean): { seconds: number; heap: number } {
  const script = `workload zipf count=${count} footprint=1GiB`;
  const scenario = scenarioOf("horus", script, { "memory.protection": "bmt", fidelity: "timing" });
  const { simulation, seconds } = timeRun(core, scenario, { seekable });
  const heap = core.heapBytes() / 2 ** 20;
  simulation.free();
  return { seconds, heap };
}

function measure(core: Core, seekable: boolean): Measurement {
  // Node compiles wasm as it runs, which would slow the short run and flatter the ratio.
  runOf(core, REQUESTS / 5, seekable);
  const short = runOf(core, REQUESTS, seekable);
  const long = runOf(core, 10 * REQUESTS, seekable);
  return {
    "short s": short.seconds,
    "long s": long.seconds,
    "time ratio": long.seconds / short.seconds,
    "short heap MiB": Math.round(short.heap),
    "long heap MiB": Math.round(long.heap),
  };
}

export default {
  title: "Ten times the work: half a million and five million Zipf requests, bmt on horus, timing",
  cases: {
    "command line": (core) => measure(core, false),
    "with checkpoints": (core) => measure(core, true),
  },
} satisfies Benchmark;
