import { expect, test } from "vitest";
import { describeProblem } from "./problem.ts";

const file = { scriptLine: 5, settingLines: { "memory.size": 12 }, fieldLines: { preset: 3 } };

test.each([
  [{ in: "script", line: 2, column: 6 }, "a.toml:6: script line 2, column 6"],
  [{ in: "setting", key: "memory.size" }, "a.toml:12: setting memory.size"],
  [{ in: "setting", key: "constructor" }, "a.toml: setting constructor"],
  [{ in: "field", key: "preset" }, "a.toml:3: field preset"],
  [{ in: "file", line: 9 }, "a.toml:9"],
  [{ in: "whole" }, "a.toml"],
])("%j is placed at %s", (site, place) => {
  expect(describeProblem({ site }, { name: "a.toml", file }).place).toBe(place);
});

test("with no file, a script problem is placed in the script", () => {
  const site = { in: "script", line: 2, column: 6 };
  expect(describeProblem({ site }).place).toBe("script line 2, column 6");
});

test("a script written as one string lies on one file line", () => {
  const problem = { site: { in: "script", line: 3, column: 1 }, cause: "c", fix: "f", remedy: {} };
  const inline = { ...file, scriptIsInline: true };
  expect(describeProblem(problem, { name: "a.toml", file: inline }).place).toContain("a.toml:5:");
});
