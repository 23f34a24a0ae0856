import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("the example script imports the package by name and runs", () => {
  const output = execFileSync(process.execPath, ["examples/compare-protections.js"]).toString();
  expect(output).toMatch(/^ctr-mac: stale, \d+ memory reads$/m);
  expect(output).toMatch(/^bmt: detected, \d+ memory reads$/m);
});
