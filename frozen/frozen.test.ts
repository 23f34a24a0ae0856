// What earlier releases read and gave. CONTRIBUTING.md says how the folder is kept.
import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FROZEN, frozenInputs, readFrozen } from "./testing/folder.ts";
import { OBSERVERS } from "./testing/observers.ts";
import { breaches, corrected, formatOutcome } from "./testing/outcome.ts";
import { observeVocabulary } from "./testing/vocabulary.ts";

const RELEASES = ["0.1.0"];

function expectAsFrozen(name: string, found: unknown) {
  const [path, corrections] = [`${name}.outcome.json`, `${name}.corrections.json`];
  if (process.env.OFFCHIP_FREEZE && !existsSync(FROZEN + path)) {
    writeFileSync(FROZEN + path, formatOutcome(found));
  }
  const outcome = corrected(
    JSON.parse(readFrozen(path)),
    existsSync(FROZEN + corrections) ? JSON.parse(readFrozen(corrections)) : [],
  );
  expect(breaches(outcome, found)).toEqual([]);
}

test.each(RELEASES)("every name and default of release %s stands", (release) => {
  expectAsFrozen(`vocabulary/${release}`, observeVocabulary());
});

for (const [folder, observe] of Object.entries(OBSERVERS)) {
  test.each(frozenInputs(folder))("%s gives what it gave", async (name) => {
    expectAsFrozen(name, await observe(FROZEN + name));
  });
}

test("an addition is no breach; a removal or a change is one, unless it is corrected", () => {
  const outcome = { results: ["ok"], metrics: { reads: 2, writes: 3 } };
  expect(breaches(outcome, { ...outcome, metrics: { reads: 2, writes: 3, new: 1 } })).toEqual([]);
  const changed = { results: ["ok", "stale"], metrics: { reads: 4 } };
  expect(breaches(outcome, changed)).toEqual([
    'results was ["ok"], and is ["ok","stale"]',
    "metrics/reads was 2, and is 4",
    "metrics/writes was 3, and is gone",
  ]);
  const correction = { why: "Reads were counted by the pair.", now: { "metrics/reads": 4 } };
  expect(breaches(corrected(outcome, [correction]), changed)).toHaveLength(2);
});
