// Where a new study begins. It runs on every preset, since an axis may put it on any.
import type { Scenario } from "../../../client/protocol/index.ts";

const SCRIPT = "workload zipf\nmetrics reset\nworkload zipf\n";

/** A cache small enough for a short workload to fill. */
const SMALL_CACHE = {
  "cache.levels": "1",
  "cache.llc.size": "256 KiB",
  "cache.llc.ways": "16",
  "workload.count": "20000",
};

export const NEW_STUDY = `format = 1
title = "Untitled study"
preset = "horus"
script = '''
${SCRIPT}'''

[set]
${Object.entries(SMALL_CACHE)
  .map(([key, value]) => `${key} = ${/^\d+$/.test(value) ? value : `"${value}"`}\n`)
  .join("")}`;

/** The classroom's own cache is small, and `SMALL_CACHE` would hold all of its memory. */
const startingSet = (preset: string): Scenario["set"] =>
  preset === "classroom" ? {} : SMALL_CACHE;

const listed = (set: Scenario["set"]): string => Object.entries(set).sort().join();

/** The scenario on another machine. One that is still as a new study began is fitted to it. */
export function onPreset(scenario: Scenario, preset: string): Scenario {
  const isUntouched =
    scenario.script.trim() === SCRIPT.trim() &&
    listed(scenario.set) === listed(startingSet(scenario.preset));
  return { ...scenario, preset, set: isUntouched ? startingSet(preset) : scenario.set };
}
