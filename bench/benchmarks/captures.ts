import { range } from "d3";
import type { Core } from "../../web/src/client/core.ts";
import { type Benchmark, type Measurement, scenarioOf, timeRun } from "../benchmark.ts";

const FILL = "workload sequential count=100000 writes=100% footprint=1GiB\nflush all";

function measure(core: Core, count: number, between: (n: number) => string): Measurement {
  const captures = range(count).map((n) => `capture c${n} memory\n${between(n)}`);
  const script = [FILL, ...captures].join("\n");
  const { seconds } = timeRun(core, scenarioOf("horus", script, { fidelity: "real" }));
  return { "run s": seconds, "heap MiB": core.heapBytes() / 2 ** 20 };
}

export default {
  title: "Captures of a memory in which 100,000 lines were written",
  cases: {
    one: (core) => measure(core, 1, () => ""),
    "179, unchanged": (core) => measure(core, 179, () => ""),
    "179, a line changed after each": (core) =>
      measure(core, 179, (n) => `write ${n * 4096} "new"\nflush ${n * 4096}`),
  },
} satisfies Benchmark;
