import { range } from "d3";
import type { Core } from "../../web/src/client/core.ts";
import type { Scenario } from "../../web/src/client/protocol/index.ts";
import {
  type Benchmark,
  leastOfRounds,
  type Measurement,
  scenarioOf,
  timeRun,
} from "../benchmark.ts";
import { memoryTrace } from "../inputs.ts";

/** The work at a scale: 1 is the short run. */
type Work = (scale: number, core: Core) => Scenario;

const accesses: Work = (scale) =>
  scenarioOf("horus", `workload zipf count=${500_000 * scale} footprint=1GiB`, {});

const records: Work = (scale, core) => {
  const reader = core.traces.read({});
  reader.push(Buffer.from(memoryTrace("random", 400_000 * scale)));
  reader.finish();
  reader.supply({ name: "input", options: {}, id: null });
  reader.free();
  return scenarioOf("horus", "trace input", {});
};

// The two upper levels hold 2 MiB more.
const cacheLines: Work = (scale) =>
  scenarioOf("horus", "fill sparse\ncrash", {
    "drain.scheme": "horus-slm",
    "cache.llc.size": `${20 * scale - 2} MiB`,
  });

const requests: Work = (scale) =>
  scenarioOf("fessd", `requests stand-in financial count=${300_000 * scale}`, {
    "drive.flash.aged": "true",
  });

const lines = (count: number, line: (n: number) => string): string =>
  range(count).map(line).join("\n");

const captures: Work = (scale) =>
  scenarioOf(
    "classroom",
    lines(2_000 * scale, (n) => `capture c${n} line 0x40`),
    {},
  );

const machines: Work = (scale) =>
  scenarioOf(
    "tme-mk",
    lines(3_000 * scale, (n) => `vm create v${n} size=4KiB key=0`),
    {},
  );

function runOf(core: Core, scenario: Scenario, seekable: boolean): [seconds: number, heap: number] {
  const { simulation, seconds, loadSeconds } = timeRun(core, scenario, { seekable });
  const heap = Math.round(core.heapBytes() / 2 ** 20);
  simulation.free();
  return [loadSeconds + seconds, heap];
}

function measure(core: Core, work: Work, seekable = false): Measurement {
  const { short, shortHeap, long, longHeap } = leastOfRounds(() => {
    const [short, shortHeap] = runOf(core, work(1, core), seekable);
    const [long, longHeap] = runOf(core, work(10, core), seekable);
    return { short, shortHeap, long, longHeap };
  });
  return {
    "short s": short,
    "long s": long,
    "time ratio": long / short,
    "short heap MiB": shortHeap,
    "long heap MiB": longHeap,
  };
}

export default {
  title: "Ten times the work, from compiling the script to the run's end",
  cases: {
    "500,000 Zipf accesses": (core) => measure(core, accesses),
    "the same with checkpoints": (core) => measure(core, accesses, true),
    "400,000 trace records": (core) => measure(core, records),
    "20 MiB of cache lines drained": (core) => measure(core, cacheLines),
    "300,000 flash requests": (core) => measure(core, requests),
    "2,000 capture lines": (core) => measure(core, captures),
    "3,000 vm create lines": (core) => measure(core, machines),
  },
} satisfies Benchmark;
