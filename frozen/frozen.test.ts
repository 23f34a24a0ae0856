// What earlier releases read and gave. CONTRIBUTING.md says how the folder is kept.
import { existsSync, writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { FROZEN, frozenInputs, readFrozen } from "./testing/folder.ts";
import { OBSERVERS } from "./testing/observers.ts";
import { breaches, corrected, formatOutcome } from "./testing/outcome.ts";
import { measurements, promised } from "./testing/promise.ts";
import { observeVocabulary } from "./testing/vocabulary.ts";

const RELEASES = ["0.1.0"];

/** The record of an input, with its corrections. */
function recordOf(name: string, found: unknown) {
  const [path, corrections] = [`${name}.outcome.json`, `${name}.corrections.json`];
  if (process.env.OFFCHIP_FREEZE && !existsSync(FROZEN + path)) {
    writeFileSync(FROZEN + path, formatOutcome(found));
  }
  return corrected(
    JSON.parse(readFrozen(path)),
    existsSync(FROZEN + corrections) ? JSON.parse(readFrozen(corrections)) : [],
  );
}

test.each(RELEASES)("the names and defaults of release %s keep their promise", (release) => {
  const found = observeVocabulary();
  expect(breaches(recordOf(`vocabulary/${release}`, found), found)).toEqual([]);
});

for (const [folder, observe] of Object.entries(OBSERVERS)) {
  describe.each(frozenInputs(folder))("%s", (name) => {
    let found, record;
    beforeAll(async () => {
      found = await observe(FROZEN + name);
      record = recordOf(name, found);
    });

    test("keeps its promise", () => {
      expect(breaches(promised(record), promised(found))).toEqual([]);
    });

    test("measures what its snapshot holds (`npm run snapshots` updates it)", async (context) => {
      const lines = measurements(record, found);
      context.skip(lines.length === 0, "it has no times or counts");
      await expect(lines.join("")).toMatchFileSnapshot(`snapshots/${name}.txt`);
    });
  });
}

describe("the comparison", () => {
  const report = (outcome, step, metrics) => ({ results: [{ outcome, step }], metrics });
  const record = report("detected", 9, { time_ns: 5, alarms: 2 });
  const broken = (found, frozen = record) => breaches(promised(frozen), promised(found));

  test("leaves times, counts and additions to the snapshot", () => {
    const found = report("detected", 12, { time_ns: 7, alarms: 1, "memory.reads": 3 });
    expect(broken(found)).toEqual([]);
    expect(measurements(record, found).join("")).toBe(
      "results/0/step = 12\nmetrics/time_ns = 7\nmetrics/alarms = 1\n",
    );
  });

  test("refuses a changed outcome or a lost field, unless it is corrected with a reason", () => {
    const found = report("stale", 9, { alarms: 0 });
    expect(broken(found)).toEqual([
      'results/0/outcome was "detected", and is "stale"',
      'metrics/time_ns was "…", and is gone',
      'metrics/alarms was "above zero", and is "zero"',
    ]);
    const now = { "results/0/outcome": "stale", "metrics/alarms": 0 };
    const correction = { why: "No check failed.", now, gone: ["metrics/time_ns"] };
    expect(broken(found, corrected(record, [correction]))).toEqual([]);
    expect(() => corrected(record, [{ ...correction, why: "" }])).toThrow(/must say why/);
  });
});
