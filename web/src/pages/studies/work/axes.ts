// The changes to a study's axes, with what they imply for its baseline and chart.
import type { Axis, SettingInfo, Study } from "../../../client/protocol/index.ts";
import { parseQuantity, writeQuantity } from "../../../client/study/quantity.ts";

/** A first guess: every choice, or a spread round the present value. */
function suggestValues({ kind, choices }: SettingInfo, present: string): string[] {
  if (kind === "choice") return choices.map(({ value }) => value);
  if (kind === "flag") return ["false", "true"];
  const { value = 0, family = "" } = parseQuantity(present) ?? {};
  if (family === "share") return ["0% to 100% step 25%"];
  if (value <= 0) return [present];
  const divisor = [4, 2].find((by) => kind !== "count" || Number.isInteger(value / by)) ?? 1;
  const [from, to] = [value / divisor, value * 4].map((end) => writeQuantity(end, family));
  return [`${from} to ${to} times 2`];
}

export const settingAxis = (info: SettingInfo, present: string): Axis => ({
  name: info.key,
  settings: [info.key],
  values: suggestValues(info, present),
  variants: [],
});

const isNumeric = ({ values }: Axis): boolean =>
  values.length > 0 && values.every((value) => /^\d/.test(value));

/** Until the user has chosen what goes along the bottom, a quantity does, as a line. */
export function addAxis({ axes: before, chart }: Study, axis: Axis): Partial<Study> {
  const axes = [...before, axis];
  if (chart.x || before.some(isNumeric)) return { axes };
  if (!isNumeric(axis))
    return { axes, chart: before.length > 0 ? chart : { ...chart, kind: "bars" } };
  const kind = chart.kind === "bars" ? "lines" : chart.kind;
  const series = chart.series === axis.name ? "" : chart.series;
  return {
    axes,
    chart: { ...chart, kind, series, x: axis.name, logX: axis.values.join().includes("times") },
  };
}

/** With null, removes it. */
export function replaceAxis(study: Study, index: number, axis: Axis | null): Partial<Study> {
  const old = study.axes[index];
  const rename = (name: string): string => (name === old?.name ? (axis?.name ?? "") : name);
  const baseline = Object.entries(study.baseline).flatMap(([key, value]): [string, string][] => {
    if (key !== old?.name) return [[key, value]];
    if (!axis) return [];
    const variant = old.variants.findIndex(({ label }) => label === value);
    const same = old.variants.length === axis.variants.length;
    return [[axis.name, (same ? axis.variants[variant]?.label : undefined) ?? value]];
  });
  const { chart } = study;
  return {
    axes: axis ? study.axes.with(index, axis) : study.axes.toSpliced(index, 1),
    baseline: Object.fromEntries(baseline),
    chart: {
      ...chart,
      x: rename(chart.x),
      series: rename(chart.series),
      mean: chart.mean.map(rename).filter(Boolean),
      normalise: baseline.length > 0 ? chart.normalise : null,
    },
  };
}

/** The chart follows the baseline in and out. */
export function withBaseline(
  { baseline: old, chart }: Study,
  baseline: Study["baseline"],
): Partial<Study> {
  const [had, has] = [old, baseline].map((pairs) => Object.keys(pairs).length > 0);
  return {
    baseline,
    chart: { ...chart, normalise: !has ? null : had ? chart.normalise : "ratio" },
  };
}
