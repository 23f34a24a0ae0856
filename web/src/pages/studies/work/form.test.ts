import { describe, expect, test } from "vitest";
import { core } from "../../../client/homework/testing/students.ts";
import { runScenario } from "../../../client/run.ts";
import { withSetting } from "../../../client/study/axes.ts";
import { expandValues } from "../../../client/study/range.ts";
import { replaceAxis, revalued, withBaseline } from "./axes.ts";
import { NEW_STUDY, onPreset } from "./starter.ts";
import { settingAxis } from "./suggest.ts";

const catalog = core.catalog();
const { scenario } = core.parseStudy(NEW_STUDY).study;
const analyse = (scenario) => Promise.resolve(core.analyse(scenario));

describe("a chart's label", () => {
  const { study } = core.parseStudy(`${NEW_STUDY}
[[axis]]
setting = "memory.protection"
values = ["none", "bmt"]
[baseline]
memory.protection = "none"
[chart]
normalise = "ratio"
label = "Slowdown"`);

  test("goes with the baseline, with its axis, or with a metric", () => {
    for (const { chart } of [withBaseline(study, {}), replaceAxis(study, 0, null)]) {
      expect(chart).toMatchObject({ label: "", normalise: null });
    }
    expect(revalued(study.chart, { metrics: ["memory.reads"] }).label).toBe("");
  });

  test("stays while the value is worked out as before", () => {
    expect(withBaseline(study, { "memory.protection": "bmt" }).chart.label).toBe("Slowdown");
    expect(replaceAxis(study, 0, study.axes[0]).chart.label).toBe("Slowdown");
  });
});

test.each(catalog.presets.map(({ name }) => name))("a new study runs on %s", (preset) => {
  expect(core.analyse({ ...scenario, preset }).problems).toEqual([]);
  const fitted = onPreset(scenario, preset);
  expect(runScenario(core, fitted).metrics["cache.llc.misses"]).toBeGreaterThan(0);
  expect(onPreset(fitted, scenario.preset)).toEqual(scenario);
});

test("another machine keeps the settings that the user has touched", () => {
  const own = withSetting(scenario, "workload.count", "7");
  expect(onPreset(own, "classroom").set).toEqual(own.set);
});

describe("a new axis", () => {
  test.each(["classroom", "horus", "tme-mk"])("holds only values that %s accepts", async (name) => {
    const base = onPreset(scenario, name);
    for (const info of catalog.settings.filter(({ kind }) => !["choice", "flag"].includes(kind))) {
      for (const value of expandValues((await settingAxis(info, base, analyse)).values)) {
        const { problems } = core.analyse(withSetting(base, info.key, value));
        expect(problems, `${info.key} = ${value}`).toEqual([]);
      }
    }
  });

  test.each([
    ["cache.llc.size", "256 KiB", "64 KiB to 1 MiB times 2"],
    ["cache.llc.ways", "32", "8 to 64 times 2"],
    ["cache.levels", "3", "1 to 3 step 1"],
    ["workload.writes", "30%", "0% to 100% step 25%"],
  ])("spreads %s round %s", async (key, present, range) => {
    const info = catalog.settings.find((setting) => setting.key === key);
    const base = withSetting(
      key === "cache.levels" ? { ...scenario, set: {} } : scenario,
      key,
      present,
    );
    expect((await settingAxis(info, base, analyse)).values).toEqual([range]);
  });
});
