// The changes to a study's axes, with what they imply for its baseline and chart.
import type { Axis, ChartSpec, Study } from "../../../client/protocol/index.ts";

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

/** A label names the value as it was worked out, so it goes when that changes. */
export function revalued(
  chart: ChartSpec,
  { metrics = chart.metrics, normalise = chart.normalise }: Partial<ChartSpec>,
): ChartSpec {
  const same = normalise === chart.normalise && metrics.join() === chart.metrics.join();
  const geomean = chart.geomean && normalise !== "difference";
  return { ...chart, metrics, normalise, geomean, ...(!same && { label: "", yMin: "", yMax: "" }) };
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
      ...revalued(chart, baseline.length > 0 ? {} : { normalise: null }),
      x: rename(chart.x),
      series: rename(chart.series),
      mean: chart.mean.map(rename).filter(Boolean),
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
    chart: revalued(chart, { normalise: !has ? null : had ? chart.normalise : "ratio" }),
  };
}
