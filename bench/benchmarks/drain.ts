import type { Core } from "../../web/src/client/core.ts";
import { type Benchmark, type Measurement, scenarioOf, timeRun } from "../benchmark.ts";

const FIVE_WAYS: Record<string, string>[] = [
  { "drain.scheme": "eadr", "memory.protection": "none" },
  { "drain.scheme": "eadr", "memory.tree.update": "lazy" },
  { "drain.scheme": "eadr", "memory.tree.update": "eager" },
  { "drain.scheme": "horus-slm" },
  { "drain.scheme": "horus-dlm" },
];

function measure(core: Core, variants: Record<string, string>[]): Measurement {
  const total = { seconds: 0, lines: 0, "heap MiB": 0 };
  for (const set of variants) {
    const { simulation, seconds } = timeRun(core, scenarioOf("horus", "fill sparse\ncrash", set));
    total.seconds += seconds;
    total.lines += simulation.report().metrics["drain.lines"] ?? NaN;
    total["heap MiB"] = Math.max(total["heap MiB"], Math.round(core.heapBytes() / 2 ** 20));
    simulation.free();
  }
  return total;
}

export default {
  title: "fill sparse and crash on the horus preset, in timing",
  cases: {
    "five schemes, 16 MiB LLC": (core) => measure(core, FIVE_WAYS),
    "horus-slm, 512 MiB LLC": (core) =>
      measure(core, [{ "drain.scheme": "horus-slm", "cache.llc.size": "512 MiB" }]),
  },
} satisfies Benchmark;
