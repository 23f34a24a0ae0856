import { digitsNearOne } from "../client/digits.ts";
import type { Unit } from "../client/protocol/index.ts";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Three significant digits, but never at the cost of a digit before the point. */
export function formatNumber(value: number): string {
  return (Math.abs(value) >= 100 ? whole : brief).format(value);
}

/** A ratio or, times `scale`, a share. It reads as the whole only if it is. */
function formatFraction(value: number, scale = 1): string {
  const maximumSignificantDigits = digitsNearOne(value, 3);
  if (maximumSignificantDigits === 3) return formatNumber(value * scale);
  return (value * scale).toLocaleString("en", { maximumSignificantDigits });
}

export const formatCompact = (value: number): string => compact.format(value);

function scaled(value: number, base: number, units: string[]): string {
  let power = 0;
  while (power < units.length - 1 && Math.round(Math.abs(value) / base ** power) >= base) power++;
  return `${formatNumber(value / base ** power)} ${units[power] ?? ""}`;
}

export const formatTime = (ns: number): string => scaled(ns, 1000, ["ns", "µs", "ms", "s"]);

export const formatBytes = (bytes: number): string =>
  scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);

const FORMATS: Record<Unit, (value: number) => string> = {
  count: formatNumber,
  ns: formatTime,
  bytes: formatBytes,
  share: (share) => `${formatFraction(share, 100)}%`,
  ratio: formatFraction,
  "per-second": (rate) => `${formatCompact(rate)}/s`,
  "bytes-per-second": (rate) => `${formatBytes(rate)}/s`,
  joules: (joules) => scaled(joules * 1e12, 1000, ["pJ", "nJ", "µJ", "mJ", "J"]),
  "cubic-cm": (volume) => `${formatNumber(volume)} cm³`,
};

export const formatValue = (value: number, unit: Unit): string => FORMATS[unit](value);

/** A sentence from the core, for a place that cannot set code, such as a tooltip. */
export const plainText = (text: string): string => text.replaceAll("`", "");
