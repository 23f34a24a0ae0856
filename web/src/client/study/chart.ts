// What a chart shows, as numbers: panels of series of values. It knows nothing of pixels.
import { inputError } from "../problem.ts";
import type { ChartKind, ChartSpec, DataKind, MetricInfo, Unit } from "../protocol/index.ts";
import type { ClaimContext } from "./claims.ts";
import { defaultMetric } from "./default-metric.ts";
import { type Formula, parseFormula } from "./formula.ts";
import { tickLabels } from "./labels.ts";
import { combinations, describePoint, describeTick, type Plan, type Point } from "./plan.ts";
import { fitsUnit, parseQuantity, writeQuantity } from "./quantity.ts";
import { normalise, normalisedUnit, parity, pointAt, readRuns, reduce } from "./reading.ts";
import type { Reading } from "./reading.ts";
import { at, field, indexOfAxis } from "./refusal.ts";
import { type Spread, spread } from "./spread.ts";

const MOST_PANELS = 24;
const GEOMEAN = "Geomean";

export interface Datum {
  /** Its place among the chart's `x.ticks`. */
  readonly tick: number;
  /** Its place on a numeric x axis. */
  readonly x: number | null;
  /** Over the seeds. Null if pending or lacking. */
  readonly y: Spread | null;
  /** It is the mean of its series. */
  readonly summary?: boolean;
  readonly lack?: string;
  /** The first of the points behind it. */
  readonly point: Point;
  readonly name: string;
}

export interface Series {
  readonly label: string;
  readonly kind: DataKind | null;
  readonly data: readonly Datum[];
}

export interface ChartData {
  readonly kind: ChartKind;
  readonly x: {
    label: string;
    /** Differs from `label` when a metric places the points; `unit` is then that metric's. */
    axisLabel: string;
    ticks: string[];
    numeric: boolean;
    unit: Unit | null;
    log: boolean;
  };
  /** `parity` is the level of the baseline. `min` and `max` are the ends that the study asks for. */
  readonly y: { label: string; unit: Unit; log: boolean; parity: number | null } & Range;
  readonly seriesLabel: string;
  /** What the whiskers span, if there are any. */
  readonly whiskers: string;
  /** The axes with these jobs, or -1. */
  readonly xAxis: number;
  readonly seriesAxis: number;
  readonly panels: readonly { readonly title: string; readonly series: readonly Series[] }[];
  /** The axes that are not averaged. */
  readonly shownAxes: readonly number[];
}

export interface Range {
  readonly min?: number;
  readonly max?: number;
}

const AGAINST = {
  ratio: "relative to baseline",
  inverse: "baseline ÷ value",
  overhead: "overhead",
  gain: "reduction",
  difference: "minus baseline",
};

/** Throws `InputError` if the chart does not fit the study. */
export function chartData(context: ClaimContext): ChartData {
  return at(field("chart"), () => build(context));
}

function build({ study, plan, metrics, results }: ClaimContext): ChartData {
  const spec = study.chart;
  const { axes } = plan;
  const { written, drawn, total } = formulas(spec, metrics, defaultMetric(plan, results));
  const how = spec.normalise;
  if (how && Object.keys(study.baseline).length === 0) {
    throw inputError("The chart is normalised, but there is no baseline.", "Choose a baseline.");
  }
  if (how && how !== "ratio" && spec.kind === "stacked") {
    throw inputError(`Parts do not add up under \`${how}\`.`, "Normalise by `ratio`, or use bars.");
  }
  if (spec.geomean && (spec.kind === "stacked" || how === "difference")) {
    const what = spec.kind === "stacked" ? "A stack's parts" : "Differences";
    throw inputError(
      `${what} have no geometric mean.`,
      "Turn `geomean` off, or draw ratios as bars.",
    );
  }
  const byMetric = drawn.length > 1 || spec.kind === "stacked";
  const { x, series, panels, averaged } = roles(spec, plan, byMetric);
  const xFormula =
    spec.xMetric && spec.kind === "lines" ? parseFormula(spec.xMetric, metrics) : null;
  const indices = (axis: number): number[] => axes[axis]?.ticks.map((_, index) => index) ?? [0];
  const numbers = (axes[x]?.ticks ?? []).map(({ value }) => parseQuantity(value));
  const families = new Set(numbers.flatMap((n) => (n?.value === 0 ? [] : [n?.family])));
  const numeric =
    spec.kind === "lines" && numbers.length > 1 && families.size === 1 && !families.has(undefined);

  const labels = (axis: number): string[] => tickLabels(axes[axis], study.scenario.script);
  const [xLabels, seriesLabels] = [labels(x), labels(series)];
  const hasSummary =
    spec.geomean && spec.kind === "bars" && averaged.length === 0 && xLabels.length > 1;

  function read(point: Point, formula: Formula): Reading {
    const whole = spec.kind === "stacked" ? total : formula;
    const value = readRuns(
      point.runs,
      spec.kind === "stacked" ? orZero(formula) : formula,
      results,
    );
    return how ? normalise(value, readRuns(point.baseline, whole, results), how) : value;
  }

  function datum(fixed: Map<number, number>, tick: number, formula: Formula): Datum {
    const summary = hasSummary && tick === xLabels.length;
    const place = summary ? fixed : new Map([...fixed, [x, tick]]);
    const choices = axes.map((_, axis) =>
      place.has(axis) ? [place.get(axis) ?? 0] : indices(axis),
    );
    const points = combinations(choices).map((ticks) => pointAt(plan, ticks));
    const [point = pointAt(plan, [])] = points;
    const y = reduce(
      points.map((each) => read(each, formula)),
      spec.geomean ? "geomean" : "mean",
      how,
    );
    const across =
      xFormula &&
      reduce(
        points.map((p) => readRuns(p.runs, xFormula, results)),
        "mean",
      );
    const lacking = [y, across].find((reading) => reading && "lack" in reading);
    const shown = axes.flatMap((axis, n) =>
      averaged.includes(n) || (summary && n === x) ? [] : [{ axis, n }],
    );
    const name = describePoint(
      shown.map(({ axis }) => axis),
      shown.map(({ n }) => point.at[n] ?? 0),
    );
    return {
      tick,
      x: xFormula ? (spread(across)?.mean ?? null) : (numbers[tick]?.value ?? null),
      y: lacking ? null : spread(y, spec.confidence),
      lack: lacking && "lack" in lacking ? lacking.lack : undefined,
      point,
      name: summary ? [GEOMEAN, name].filter(Boolean).join(", ") : name,
      ...(summary && { summary }),
    };
  }

  const xTicks = [...(axes[x] ? xLabels : [""]), ...(hasSummary ? [GEOMEAN] : [])];
  const built = combinations(panels.map(indices)).map((ticks) => {
    const fixed = panels.map((axis, n): [number, number] => [axis, ticks[n] ?? 0]);
    const titles = fixed.flatMap(([axis, tick]) =>
      axes[axis] ? describeTick(axes[axis], tick) : [],
    );
    const list = drawn.flatMap((formula) =>
      indices(series).map((index): Series => {
        const place = new Map([...fixed, [series, index]]);
        const label = seriesLabels[index] ?? formula.label;
        const kind = byMetric ? (formula.info?.data ?? null) : null;
        return { label, kind, data: xTicks.map((_, tick) => datum(place, tick, formula)) };
      }),
    );
    return { title: titles.join(", "), series: list };
  });
  const used = (index: number): boolean =>
    spec.kind !== "stacked" ||
    built.some(({ series }) => series[index]?.data.some(({ y }) => y?.high));
  const hasWhiskers =
    ["bars", "lines"].includes(spec.kind) &&
    built.some(({ series }) =>
      series.some(({ data }) => data.some(({ y }) => y && y.low < y.high)),
    );
  const name = written.length === 1 ? total.label : "Total";
  const plain = spec.kind === "stacked" || written.length === 1 ? name : "Value";
  return {
    kind: spec.kind,
    x: {
      label: xFormula?.label ?? axes[x]?.label ?? "",
      axisLabel: axes[x]?.label ?? "",
      ticks: xTicks,
      numeric: numeric || xFormula !== null,
      unit: xFormula?.unit ?? null,
      log: spec.logX,
    },
    y: {
      label: spec.label || (how ? `${plain}, ${AGAINST[how]}` : plain),
      unit: normalisedUnit(total.unit, how),
      log: spec.logY && spec.kind !== "stacked",
      parity: how ? parity(how) : null,
      ...rangeOf(spec, normalisedUnit(total.unit, how)),
    },
    xAxis: x,
    seriesAxis: series,
    seriesLabel: axes[series]?.label ?? "",
    whiskers: hasWhiskers
      ? `${spec.confidence ? "95% confidence interval" : "Range"} over seeds`
      : "",
    panels: built.map((panel) => ({ ...panel, series: panel.series.filter((_, n) => used(n)) })),
    shownAxes: axes.flatMap((_, axis) => (averaged.includes(axis) ? [] : axis)),
  };
}

function rangeOf({ yMin, yMax, logY }: ChartSpec, unit: Unit): Range {
  const [min, max] = [yMin, yMax].map((text) => {
    if (!text.trim()) return undefined;
    const end = parseQuantity(text);
    if (end && fitsUnit(end, unit) && (!logY || end.value > 0)) return end.value;
    throw inputError(
      `The axis cannot end at \`${text}\`.`,
      `Write a${logY ? " positive" : ""} value such as ${writeQuantity(unit === "share" ? 0.5 : 2, unit)}, or leave it empty.`,
    );
  });
  if (min === undefined || max === undefined || min < max) return { min, max };
  throw inputError(
    "The axis would end below its start.",
    "Make its start (`y_min`) less than its end (`y_max`).",
  );
}

function orZero(formula: Formula): Formula {
  return { ...formula, evaluate: (metrics) => formula.evaluate(metrics) ?? 0 };
}

/** The metrics that are declared as the parts of one. */
export function partsOf(key: string, declared: readonly MetricInfo[]): MetricInfo[] {
  const below = declared.filter((part) => part.key.startsWith(`${key}.`));
  return below.filter((part) => !below.some((other) => part.key.startsWith(`${other.key}.`)));
}

function formulas(
  { metrics, kind, normalise: how }: ChartSpec,
  declared: readonly MetricInfo[],
  fallback: string,
): { written: Formula[]; drawn: Formula[]; total: Formula } {
  const texts = metrics.length > 0 ? metrics : [fallback];
  const written = texts.map((text) => parseFormula(text, declared));
  const [first = parseFormula(fallback, declared)] = written;
  const stacked = kind === "stacked";
  const unitless = !stacked && how !== null && how !== "difference";
  if (!unitless && written.some(({ unit }) => unit !== first.unit)) {
    throw inputError("The chart's metrics have different units.", "Normalise them, or remove one.");
  }
  if (!stacked) return { written, drawn: written, total: first };
  if (written.length > 1) {
    const sum: Formula["evaluate"] = (values) =>
      written.reduce((all, part) => all + (part.evaluate(values) ?? 0), 0);
    return { written, drawn: written, total: { ...first, evaluate: sum } };
  }
  const parts = partsOf(first.text, declared).map(({ key }) => parseFormula(key, declared));
  // Declared parts need not cover their total, and a stack must never be shorter than it.
  const rest: Formula["evaluate"] = (values) => {
    const whole = first.evaluate(values) ?? 0;
    const left = parts.reduce((all, part) => all - (part.evaluate(values) ?? 0), whole);
    return left > whole * 1e-9 ? left : 0;
  };
  const other = {
    ...first,
    info: undefined,
    evaluate: rest,
    label: parts[0] ? "Other" : first.label,
  };
  return { written, drawn: [...parts, other], total: first };
}

/** Which axis goes where, by index. -1 stands for none. */
function roles(
  spec: ChartSpec,
  { axes }: Plan,
  byMetric: boolean,
): { x: number; series: number; panels: number[]; averaged: number[] } {
  const averaged = spec.mean.map((name) => indexOfAxis(axes, name));
  const [x, series] = [spec.x, byMetric ? "" : spec.series].map((name) =>
    name ? indexOfAxis(axes, name) : undefined,
  );
  const named = [...averaged, x, series].filter((axis) => axis !== undefined);
  if (new Set(named).size < named.length) {
    throw inputError(
      "The chart gives one axis two jobs.",
      "Use each axis once in x, series and mean.",
    );
  }
  const free = axes.flatMap((_, axis) => (named.includes(axis) ? [] : axis));
  const varies = (axis: number): boolean => (axes[axis]?.ticks.length ?? 0) > 1;
  free.sort((a, b) => Number(varies(b)) - Number(varies(a)));
  const across = x ?? free.shift() ?? -1;
  const along = series ?? (byMetric ? undefined : free.shift()) ?? -1;
  const count = free.reduce((product, axis) => product * (axes[axis]?.ticks.length ?? 1), 1);
  if (count > MOST_PANELS) {
    throw inputError(
      `The chart would have ${count} panels, and ${MOST_PANELS} is the most.`,
      "Average over an axis, or put a longer one on x. The table and the CSV hold every point.",
    );
  }
  return { x: across, series: along, panels: free, averaged };
}
