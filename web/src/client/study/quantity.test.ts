import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadCore } from "../load.ts";
import { parseQuantity } from "./quantity.ts";
import { expandValue } from "./range.ts";

test.for([
  ["0% to 100% step 25%", "0%, 25%, 50%, 75%, 100%"],
  ["512KB to 2 MiB times 2", "512 KiB, 1 MiB, 2 MiB"],
  ["1 MiB to 2 MiB step 512 KiB", "1 MiB, 1536 KiB, 2 MiB"],
  ["100 ns to 10 us times 10", "100 ns, 1 µs, 10 µs"],
  ["0 to 0.3 step 0.1", "0, 0.1, 0.2, 0.3"],
  ["10 cycles to 35 cycles step 10 cycles", "10 cycles, 20 cycles, 30 cycles"],
  ["0 to 20 ns step 10 ns", "0 ns, 10 ns, 20 ns"],
  ["1 GB/s to 4 GB/s times 2", "1 GB/s, 2 GB/s, 4 GB/s"],
  ["500 Mb/s to 2 Gb/s times 2", "0.5 Gb/s, 1 Gb/s, 2 Gb/s"],
  ["back to back", "back to back"],
])("%s", ([range, values]) => {
  expect(expandValue(range).join(", ")).toBe(values);
});

test.for([
  ["1 to 9 step 0", "never reaches"],
  ["0 to 9 times 2", "never reaches"],
  ["9 to 1 step 1", "ends before"],
  ["1 ns to 9 KiB step 1 ns", "mixes units"],
  ["1 to 9 ms step 1", "mixes units"],
  ["1 to 1e9 step 1", "more than 1,000"],
])("%s is refused", ([range, why]) => {
  expect(() => expandValue(range)).toThrow(why);
});

test("a published value knows its rounding", () => {
  expect(parseQuantity("0.20 J")).toMatchObject({ value: 0.2, family: "joules", rounding: 0.005 });
  expect(parseQuantity("4,960 ns")).toMatchObject({ value: 4960, family: "ns", rounding: 0.5 });
  expect(parseQuantity("4,96 ns")).toBeNull();
});

const core = await loadCore(readFileSync("core-wasm/pkg/offchip_core_bg.wasm"));

test.for([
  [
    "pcie.bandwidth",
    "disk read 0",
    ["2 GB/s", "2 gb/s", "2 GiB/s", "8 Gb/s", "8gbps", "2 GBps", "8 Gbit/s", "8 Gib/s", "500 MB/s"],
  ],
  ["memory.size", "read 0", ["16 KiB", "16KB", "16k", "16 kb", "128 Kb", "128 kbit", "1 Mib"]],
])("%s runs at the value that an axis reads", ([key, script, spellings]) => {
  const metricsAt = (value) => {
    const simulation = core.load(
      { title: "", preset: "classroom", seed: "1", script, set: { [key]: value } },
      { seekable: false },
    );
    simulation.advance(1e6);
    return simulation.report().metrics;
  };
  for (const text of spellings) {
    const { value, family } = parseQuantity(text);
    const plain = family === "bytes" ? `${value}` : `${value / 1e6} MB/s`;
    expect(metricsAt(plain), text).toEqual(metricsAt(text));
  }
  expect(metricsAt(spellings[0])).not.toEqual(metricsAt(spellings.at(-1)));
});
