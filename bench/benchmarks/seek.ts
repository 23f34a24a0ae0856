import { sum } from "d3";
import type { Core } from "../../web/src/client/core.ts";
import { type Benchmark, type Measurement, scenarioOf, secondsOf, timeRun } from "../benchmark.ts";

const SEEKS = 20;
// Multiples of this spread evenly over the run while each lands far from the one before.
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

function measure(core: Core, preset: string, workload: string): Measurement {
  const scenario = scenarioOf(preset, `workload ${workload}`, { "memory.protection": "bmt" });
  const { simulation, steps, seconds } = timeRun(core, scenario, { seekable: true });
  const seeks: number[] = [];
  const stepsBack: number[] = [];
  for (let seek = 1; seek <= SEEKS; seek++) {
    const step = Math.ceil(((seek * GOLDEN_RATIO) % 1) * steps);
    seeks.push(secondsOf(() => simulation.frame(step, null)));
    stepsBack.push(secondsOf(() => simulation.frame(step - 1, null)));
  }
  const mean = (values: number[]): number => sum(values) / SEEKS;
  return {
    "run s": seconds,
    "mean seek ms": 1000 * mean(seeks),
    "worst seek ms": 1000 * Math.max(...seeks),
    "worst % of run": (100 * Math.max(...seeks)) / seconds,
    "step back ms": 1000 * mean(stepsBack),
  };
}

export default {
  title: `Seeking to ${SEEKS} scattered steps of a finished bmt run of a million requests`,
  cases: {
    "classroom, zipf": (core) => measure(core, "classroom", "zipf count=1000000"),
    "horus, zipf": (core) => measure(core, "horus", "zipf count=1000000 footprint=1GiB"),
    "horus, uniform": (core) => measure(core, "horus", "uniform count=1000000 footprint=1GiB"),
  },
} satisfies Benchmark;
