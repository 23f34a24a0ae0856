import { readFileSync } from "node:fs";
import { tracePath } from "../../cli/trace-sources.ts";
import type { Core } from "../../web/src/client/core.ts";
import { type Benchmark, type Measurement, secondsOf } from "../benchmark.ts";

function measure(core: Core, name: string, copies: number): Measurement {
  const file = readFileSync(tracePath(name));
  const reader = core.traces.read({});
  const heapBefore = core.heapBytes();
  let records = 0;
  const seconds = secondsOf(() => {
    for (let copy = 0; copy < copies; copy++) reader.push(file);
    ({ records } = reader.finish());
  });
  return {
    "records/s": records / seconds,
    "heap bytes/record": (core.heapBytes() - heapBefore) / records,
  };
}

export default {
  title: "Reading 2 million gzipped trace records, and holding them",
  cases: {
    lackey: (core) => measure(core, "awk", 10),
    fio: (core) => measure(core, "mixed-io", 500),
  },
} satisfies Benchmark;
