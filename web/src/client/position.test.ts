import { describe, expect, test } from "vitest";
import { anchorOf, lineStep, stepAt } from "./position.ts";

const run = (state, steps, starts) => ({
  progress: { state, steps },
  overview: { lines: starts.map(([line, step]) => ({ line, step, timeNs: 0, group: "Program" })) },
});
// prettier-ignore
const starts = [[1, 1], [3, 10], [4, 14]];
const finished = run("finished", 20, starts);

describe("positions", () => {
  test("an anchor finds its step again, and its place in a run with other lengths", () => {
    for (let step = 1; step <= 20; step++) {
      expect(stepAt(anchorOf(step, finished), finished)).toBe(step);
    }
    // prettier-ignore
    const longer = run("finished", 60, [[1, 1], [3, 30], [4, 40]]);
    const moved = [10, 11, 13, 19, 20].map((step) => stepAt(anchorOf(step, finished), longer));
    expect(moved).toEqual([30, 31, 39, 59, 60]);
    expect(anchorOf(0, finished)).toBeUndefined();
  });

  test("the end of a line that is still running is awaited", () => {
    expect(stepAt({ line: 4, offset: "end" }, run("running", 20, starts))).toBeNull();
  });

  test("a position stays inside its line when the line gets shorter", () => {
    expect(stepAt({ line: 3, offset: 9 }, finished)).toBe(13);
  });

  test("a line without a command leads to the next one", () => {
    expect(stepAt({ line: 2, offset: 0 }, finished)).toBe(10);
  });

  test("what lies ahead is awaited while running, and is the end afterwards", () => {
    for (const ahead of ["end", { step: 99 }, { line: 9, offset: 0 }]) {
      expect(stepAt(ahead, run("running", 20, starts))).toBeNull();
      expect(stepAt(ahead, finished)).toBe(20);
    }
  });

  test("a line step back from inside a line goes to its start", () => {
    expect(lineStep(finished.overview.lines, 12, "previous")).toBe(10);
    expect(lineStep(finished.overview.lines, 10, "previous")).toBe(1);
    expect(lineStep(finished.overview.lines, 10, "next")).toBe(14);
  });
});
