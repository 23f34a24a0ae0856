import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { openCore, runScenario } from "./library.ts";
import { offchipJson } from "./testing/offchip.ts";

test("the example script imports the package by name and runs", () => {
  const output = execFileSync(process.execPath, ["examples/compare-protections.js"]).toString();
  expect(output).toMatch(/^ctr-mac: stale, \d+ memory reads$/m);
  expect(output).toMatch(/^bmt: detected, \d+ memory reads$/m);
});

const core = await openCore();

test("a bundled trace, a numeric seed and numeric settings run as on the command line", () => {
  const set = { "cache.llc.ways": 4, "cache.inclusive": true };
  const { metrics } = runScenario(core, { preset: "horus", seed: 7, script: "trace gzip", set });
  const changes = ["--seed=7", "--set=cache.llc.ways=4", "--set=cache.inclusive=true"];
  expect(metrics).toEqual(offchipJson("run", "presets/horus", "--trace=gzip", ...changes).metrics);
});

test.for([
  [{ seed: null }, "field seed"],
  [{ seed: 2 ** 60 }, "field seed"],
  [{ seed: 1.5 }, "field seed"],
  [{ script: ["read 0"] }, "field script"],
  [{ set: new Map() }, "field set"],
  [{ set: { cache: { levels: 1 } } }, "setting cache"],
  [{ set: { "cache.levels": NaN } }, "setting cache.levels"],
  [{ set: { "cache.levels": 9 } }, "setting cache.levels"],
] as const)("%o is refused by its key", ([change, place]) => {
  expect(() => runScenario(core, { preset: "horus", script: "", ...change })).toThrow(`${place}: `);
});
