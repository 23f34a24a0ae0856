// Scales with round ticks in the unit that suits the data.
import { scaleLinear, scaleLog } from "d3";
import type { Unit } from "../client/protocol/index.ts";
import type { Range } from "../client/study/chart.ts";
import { fittingUnit, formatQuantity, withSuffix } from "../client/study/quantity.ts";

export interface Tick {
  /** From 0 to 1 along the axis. */
  readonly at: number;
  readonly label: string;
}

export interface Scale {
  /** From 0 to 1, or beyond if the axis is cut; not finite for what a log scale cannot hold. */
  place(value: number): number;
  readonly ticks: readonly Tick[];
  /** What to add to the axis's title, if the ticks do not carry their unit. */
  readonly suffix: string;
}

const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 6,
});

function tickNumber(value: number, largest: number): string {
  if (largest >= 1e5) return compact.format(value);
  return (value + 0).toLocaleString("en-US", { maximumSignificantDigits: 8 }).replace("-", "−");
}

interface ScaleOptions extends Range {
  readonly log: boolean;
  /** About how many ticks there is room for. */
  readonly count: number;
  /** Where the axis begins if no value is less, round or not. */
  readonly floor?: number | null;
}

export function valueScale(values: readonly number[], unit: Unit, options: ScaleOptions): Scale {
  const { log, min = -Infinity, max = Infinity } = options;
  const within = [...values, min, max].filter((value) => value >= min && value <= max);
  const usable = within.filter((value) => Number.isFinite(value) && (!log || value > 0));
  const low = usable.reduce((a, b) => Math.min(a, b), usable[0] ?? 1);
  const high = usable.reduce((a, b) => Math.max(a, b), low);
  return (log ? logScale : linearScale)(low, high, unit, options);
}

function linearScale(low: number, high: number, unit: Unit, options: ScaleOptions): Scale {
  const { count, floor, min, max } = options;
  const [suffix, factor] = fittingUnit(Math.max(Math.abs(low), Math.abs(high)), unit);
  const pad = low === high ? Math.abs(high) / 10 || factor : 0;
  const domain = [low === 0 ? 0 : (low - pad) / factor, (high + pad) / factor];
  const scale = scaleLinear().domain(domain).nice(count);
  const [from = 0, to = 1] = scale.domain();
  const [start, end] = [
    min === undefined ? from : min / factor,
    max === undefined ? to : max / factor,
  ];
  scale.domain([start, end]);
  const values = scale.ticks(count);
  if (min !== undefined || (low === floor && low < high && start < low / factor)) {
    scale.domain([low / factor, end]);
    const crowded = values.filter((value) => scale(value) < 0.4 / count).length;
    values.splice(0, crowded, low / factor);
  }
  const largest = Math.max(...scale.domain().map(Math.abs));
  const onTicks = unit === "share" || unit === "ratio";
  return {
    place: (value) => scale(value / factor),
    ticks: values.map((value) => ({
      at: scale(value),
      label: withSuffix(tickNumber(value, largest), onTicks ? suffix : ""),
    })),
    suffix: suffix && !onTicks ? ` (${suffix})` : "",
  };
}

function logScale(low: number, high: number, unit: Unit, { count, min, max }: ScaleOptions): Scale {
  const binary = unit === "bytes" || unit === "bytes-per-second";
  const [base, decades] = [binary ? 2 : 10, Math.log10(high / low)];
  const multiples = binary ? [1] : [1, 2, 5];
  const power = (value: number): number => Math.floor(Math.log(value) / Math.log(base));
  const steps = Array.from({ length: power(high) - power(low) + 4 }, (_, index) =>
    multiples.map((multiple) => multiple * base ** (power(low) - 1 + index)),
  ).flat();
  // The least value stays off the floor, where a bar would have no height.
  const first = steps.findLastIndex((step) => step < low * 0.999);
  const round = steps.slice(first, steps.findIndex((step) => step >= high * 0.999999) + 1);
  const scale = scaleLog().domain([min ?? round[0] ?? low, max ?? round.at(-1) ?? high]);
  const powers = round.filter((value) => /^1e/.test(value.toExponential(0)));
  const marked = !binary && decades > count / 3 && powers.length > 1 ? powers : round;
  const every = Math.ceil(marked.length / (count + 3));
  const label = (value: number): string =>
    unit === "count" ? tickNumber(value, value) : formatQuantity(value, unit);
  // Bars stand on the floor, so it always says what it is.
  const above = marked.filter(
    (value, n) => n % every === 0 && scale(value) > 0.25 / count && scale(value) < 1.001,
  );
  return {
    place: (value) => (value > 0 ? scale(value) : NaN),
    ticks: [min ?? round[0] ?? low, ...above].map((value) => ({
      at: scale(value),
      label: label(value),
    })),
    suffix: "",
  };
}

/** Whether a place on a scale lies between its ends. */
export const isOnScale = (share: number): boolean => share > -1e-9 && share < 1 + 1e-9;

/** A numeric axis whose ticks are the study's own values. */
export function positionScale(values: readonly number[], log: boolean): Scale["place"] {
  const usable = log ? values.filter((value) => value > 0) : values;
  const scale = (log ? scaleLog() : scaleLinear()).range([0.04, 0.96]);
  scale.domain([Math.min(...usable), Math.max(...usable)]);
  return (value) => (log && value <= 0 ? NaN : scale(value));
}
