import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { valueScale } from "../../charts/scales.ts";
import { loadCore } from "../load.ts";
import { chartData } from "./chart.ts";
import { planStudy } from "./plan.ts";
import { spread } from "./spread.ts";

const core = await loadCore(readFileSync("core-wasm/pkg/offchip_core_bg.wasm"));
const catalog = core.catalog();

/** The trace with "big" in its name takes 8 times its baseline, and any other twice. */
function chartOf(chart, files = ["runs/605.mcf.trace.xz", "big.lackey.gz"]) {
  const { study } = core.parseStudy(`format = 1
    preset = "server"
    script = "trace {file}"
    baseline = { memory.protection = "none" }
    chart = { kind = "bars", ${chart} }
    axis = [{ name = "file", values = ${JSON.stringify(files)} }]`);
  const plan = planStudy(core, study);
  const time = ({ set, script }) => (set["memory.protection"] ? 1 : script.includes("big") ? 8 : 2);
  const results = new Map(
    plan.runs.map(({ key, scenario }) => [
      key,
      { status: "ok", metrics: { time_ns: time(scenario) } },
    ]),
  );
  return chartData({ study, plan, metrics: catalog.metrics, results });
}

test.for([
  ["ratio", 4],
  ["inverse", 0.25],
  ["overhead", 3],
  ["gain", -3],
])("the geometric mean under %s is that of the ratios", ([how, expected]) => {
  const { x, panels } = chartOf(`normalise = "${how}", geomean = true`);
  expect(x.ticks).toEqual(["605.mcf", "big", "Geomean"]);
  expect(panels[0].series[0].data[2].y.mean).toBeCloseTo(expected);
});

test("traces keep their whole names where short ones would be the same", () => {
  const files = ["old/app.txt", "new/app.txt"];
  expect(chartOf('normalise = "ratio"', files).x.ticks).toEqual(files);
});

test("an axis ends where the study says, or says why it cannot", () => {
  const { y } = chartOf('normalise = "overhead", y_min = "50%", y_max = "300%"');
  for (const log of [false, true]) {
    const scale = valueScale([0.1, 1, 7], "share", { ...y, log, count: 4 });
    expect([scale.place(0.5), scale.place(3), scale.ticks[0].label]).toEqual([0, 1, "50%"]);
    expect(scale.ticks.every(({ at }) => at >= 0 && at <= 1)).toBe(true);
  }
  expect(() => chartOf('y_max = "3 GiB"')).toThrow(/cannot end at/);
  expect(() => chartOf('y_min = "2 ms", y_max = "1 ms"')).toThrow(/below its start/);
});

test("a confidence interval has Student's width", () => {
  expect(spread({ values: [1, 2, 3] }, true).high).toBeCloseTo(2 + 4.303 / Math.sqrt(3));
  // 21 values with a sample deviation of 1; the tables give 2.086 for 20 degrees of freedom.
  const values = [0, ...Array.from({ length: 20 }, (_, n) => (n % 2 ? 1 : -1))];
  expect(spread({ values }, true).high).toBeCloseTo(2.086 / Math.sqrt(21), 3);
});
