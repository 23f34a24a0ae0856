import { describe, expect, test } from "vitest";
import { endOfLine, type Extent, mergeRuns, partingLine, translate } from "./alignment.ts";

/** A run as the script line of each of its steps. 0 is the closing step. */
function runOf(lines: number[]): Extent {
  const starts = lines.flatMap((line, index) =>
    line === 0 || line === lines[index - 1] ? [] : { line, step: index + 1, timeNs: 0, group: "" },
  );
  const state = lines.at(-1) === 0 ? "finished" : "failed";
  return { progress: { steps: lines.length, state }, overview: { lines: starts } };
}

const everyStep = (merged: Extent, run: Extent) =>
  Array.from({ length: merged.progress.steps + 1 }, (_, step) => translate(step, merged, run));

describe("the merged timeline", () => {
  const [short, long] = [runOf([1, 3, 3, 3, 4, 0]), runOf([1, 1, 1, 3, 4, 4, 0])];

  test("holds a run at the end of a line until the slowest is through it", () => {
    const merged = mergeRuns([short, long], true);
    expect(everyStep(merged, short)).toEqual([0, 1, 1, 1, 2, 3, 4, 5, 5, 6]);
    expect(everyStep(merged, long)).toEqual([0, 1, 2, 3, 4, 4, 4, 5, 6, 7]);
    expect([1, 2, 3, 4].map((line) => endOfLine(merged, line))).toEqual([3, 3, 6, 8]);
  });

  test("leaves a run that failed where it stopped", () => {
    const failed = runOf([1, 1]);
    expect(everyStep(mergeRuns([short, failed], true), failed)).toEqual([0, 1, 2, 2, 2, 2, 2, 2]);
  });
});

describe("the parting line", () => {
  const reach = (outcomes: object, state = "finished", line = 0) => ({
    progress: { state, line },
    overview: { misreads: [] },
    report: {
      results: Object.entries(outcomes).map(([at, outcome]) => {
        return { line: Number(at), outcome, command: "", step: 0 };
      }),
    },
  });

  test("is the first that differs, and a lone alarm in a write counts", () => {
    expect(partingLine([reach({ 2: "ok", 9: "ok" }), reach({ 2: "ok", 9: "stale" })])).toBe(9);
    expect(partingLine([reach({ 10: "ok" }), reach({ 4: "detected", 10: "stale" })])).toBe(4);
  });

  test("is a workload in which one run accepts bad data, though it has no outcome", () => {
    const reading = (...grades) => ({
      ...reach({ 2: "ok" }),
      overview: { misreads: grades.map((grade) => ({ line: 7, grade })) },
    });
    expect(partingLine([reading(), reading("stale")])).toBe(7);
    expect(partingLine([reading("corrupt"), reading("stale")])).toBe(7);
    expect(partingLine([reading("corrupt", "stale"), reading("stale", "corrupt")])).toBeUndefined();
  });

  test("is not set by a run that is refused, or has yet to get there", () => {
    const slow = reach({ 2: "ok" }, "running", 5);
    expect(partingLine([reach({ 2: "ok", 7: "stale" }), slow, null])).toBeUndefined();
  });
});
