import type { Core } from "../../web/src/client/core.ts";
import { type Benchmark, type Measurement, scenarioOf, timeRun } from "../benchmark.ts";

const REQUESTS = 512 * 1024;

function measure(core: Core, protection: string): Measurement {
  const script = `fio rw=randrw bs=4k iodepth=32 number_ios=${REQUESTS} verify=false`;
  const set = { "storage.protection": protection, fidelity: "timing" };
  const { seconds } = timeRun(core, scenarioOf("d-shield", script, set));
  return { "requests/s": REQUESTS / seconds, "heap MiB": Math.round(core.heapBytes() / 2 ** 20) };
}

export default {
  title:
    "512K random 4 KiB requests, half of them writes, on the 512 GiB drive of d-shield, timing",
  cases: { "d-shield": (core) => measure(core, "d-shield") },
} satisfies Benchmark;
