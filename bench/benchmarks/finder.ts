import type { Core } from "../../web/src/client/core.ts";
import { searchWhole } from "../../web/src/client/finder.ts";
import type { Scenario, SearchOptions } from "../../web/src/client/protocol/index.ts";
import { type Benchmark, type Measurement, scenarioOf, secondsOf } from "../benchmark.ts";

function measure(
  core: Core,
  preset: string,
  set: Scenario["set"],
  options: SearchOptions = {},
): Measurement {
  let states = 0;
  const seconds = secondsOf(
    () => ({ states } = searchWhole(core, scenarioOf(preset, "", set), options)),
  );
  return { states, s: seconds, "states/s": states / seconds };
}

export default {
  title: "the attack finder at its default bounds, and up to its memory bound",
  cases: {
    bmt: (core) => measure(core, "classroom", {}),
    morphable: (core) => measure(core, "classroom", { "memory.protection": "morphable" }),
    horus: (core) => measure(core, "classroom", { "drain.scheme": "horus-slm" }),
    "d-shield": (core) => measure(core, "classroom", { "storage.protection": "d-shield" }),
    "32 GiB": (core) => measure(core, "horus", {}),
    "a million remembered": (core) => measure(core, "classroom", {}, { depth: 9, states: 1e6 }),
  },
} satisfies Benchmark;
