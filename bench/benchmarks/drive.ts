import type { Core } from "../../web/src/client/core.ts";
import type { Scenario } from "../../web/src/client/protocol/index.ts";
import { type Benchmark, type Measurement, scenarioOf, timeRun } from "../benchmark.ts";

const CASES: Record<string, [requests: number, standIn: string, set: Scenario["set"]]> = {
  financial: [1_000_000, "financial", {}],
  "tpc-h": [1_000_000, "tpc-h", {}],
  "financial, aged": [1_000_000, "financial", { "drive.flash.aged": "true" }],
  "financial, aged 16 TiB": [
    200_000,
    "financial",
    { "drive.flash.aged": "true", "drive.size": "16 TiB" },
  ],
  "financial, real bytes": [20_000, "financial", { fidelity: "real" }],
  "financial, behind NVMe": [20_000, "financial", { "drive.direct": "false" }],
};

function measure(core: Core, count: number, standIn: string, set: Scenario["set"]): Measurement {
  const script = `requests stand-in ${standIn} count=${count}`;
  const { simulation, seconds } = timeRun(core, scenarioOf("fessd", script, set));
  return {
    "requests/s": count / seconds,
    "write amplification": simulation.report().metrics["drive.write_amplification"] ?? NaN,
    "heap MiB": Math.round(core.heapBytes() / 2 ** 20),
  };
}

export default {
  title: "Block requests on the fessd preset, from the stand-in workloads",
  cases: Object.fromEntries(
    Object.entries(CASES).map(([name, options]) => [
      name,
      (core: Core) => measure(core, ...options),
    ]),
  ),
} satisfies Benchmark;
