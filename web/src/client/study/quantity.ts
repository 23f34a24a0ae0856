// Numbers with units, as axes and papers write them.
import { digitsNearOne } from "../digits.ts";
import type { Unit } from "../protocol/index.ts";

export interface Quantity {
  /** In the family's base unit, which is the metrics' own: ns, bytes, joules and so on. */
  readonly value: number;
  /** Empty for a bare number. A unit that no metric has is a family of its own. */
  readonly family: string;
  /** Half of the last digit written. */
  readonly rounding: number;
  /** The unit as written, and its size in base units. */
  readonly suffix: string;
  readonly factor: number;
}

type Scale = Readonly<Record<string, number>>;

const SIZES: Scale = { B: 1, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40 };

const FAMILIES: Readonly<Record<Unit | "hertz", Scale>> = {
  count: { "": 1 },
  ns: { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 },
  bytes: SIZES,
  share: { "%": 0.01 },
  ratio: { "×": 1 },
  "per-second": { "/s": 1, "k/s": 1e3, "M/s": 1e6, "G/s": 1e9 },
  "bytes-per-second": Object.fromEntries(Object.entries(SIZES).map(([k, v]) => [`${k}/s`, v])),
  joules: { fJ: 1e-15, pJ: 1e-12, nJ: 1e-9, µJ: 1e-6, mJ: 1e-3, J: 1 },
  "cubic-cm": { "cm³": 1 },
  hertz: { MHz: 1e6, GHz: 1e9 },
};

/** The units of a family, from the smallest, with their factors. */
export function unitsOf(family: string): [suffix: string, factor: number][] {
  return Object.entries(Object.hasOwn(FAMILIES, family) ? FAMILIES[family as Unit] : {});
}

/** The largest unit in which `value` is at least 1. */
export function fittingUnit(value: number, family: string): [suffix: string, factor: number] {
  const units = unitsOf(family);
  if (value === 0) return units.find(([, factor]) => factor === 1) ?? units[0] ?? [family, 1];
  return units.findLast(([, factor]) => Math.abs(value) >= factor) ?? units[0] ?? [family, 1];
}

type WrittenUnit = Pick<Quantity, "family" | "suffix" | "factor">;

/** As the core reads a setting: a size is always binary, a rate only with `i`, and `Gb` is bits. */
function dataUnit(written: string): WrittenUnit | null {
  const [, prefix, binary, b = "", rate] = /^([kmgt])(i?)(b|bits?)?(\/s|ps)?$/i.exec(written) ?? [];
  if (!prefix || (!b && (rate || binary))) return null;
  const areBits = b.length > 1 || (b === "b" && (/^[A-Z]/.test(prefix) || rate === "ps"));
  const isBinary = Boolean(binary) || !rate;
  const factor = (isBinary ? 1024 : 1000) ** ("kmgt".indexOf(prefix.toLowerCase()) + 1);
  const standard = `${prefix.toUpperCase()}iB${rate ? "/s" : ""}`;
  return {
    family: rate ? "bytes-per-second" : "bytes",
    suffix: isBinary && !areBits ? standard : written,
    factor: areBits ? factor / 8 : factor,
  };
}

function otherUnit(written: string): WrittenUnit {
  const suffix = written.replace(/^[uμ]/, "µ").replace(/^x$/, "×").replace("cm3", "cm³");
  const [known, scale] =
    Object.entries(FAMILIES).find(([, units]) => Object.hasOwn(units, suffix)) ?? [];
  return { family: suffix && (known ?? suffix), suffix, factor: scale?.[suffix] ?? 1 };
}

export function parseQuantity(text: string): Quantity | null {
  const pattern = /^(-?\d+(?:,\d{3})*)(?:\.(\d+))?(?:e([+-]?\d+))?\s*([^\d\s.,_-][^\s-]*)?$/i;
  const [, whole, decimals = "", exponent = "0", written = ""] =
    pattern.exec(text.trim().replace(/^0x[\da-f]+$/i, (hex) => String(Number(hex)))) ?? [];
  if (whole === undefined) return null;
  const { family, suffix, factor } = dataUnit(written) ?? otherUnit(written);
  const value = Number(`${whole.replaceAll(",", "")}.${decimals}e${exponent}`) * factor;
  if (!Number.isFinite(value)) return null;
  const rounding = 0.5 * 10 ** (Number(exponent) - decimals.length) * factor;
  return { value, family, rounding, suffix, factor };
}

/** Text that a setting reads back as the same value. It keeps a unit of `model` that is not ours. */
export function writeQuantity(value: number, family: string, model?: Quantity): string {
  const isOurs = unitsOf(family).some(([suffix]) => suffix === model?.suffix);
  const whole = unitsOf(family).findLast(([, factor]) => value >= factor && value % factor === 0);
  const fitting = (family === "bytes" && whole) || fittingUnit(value, family);
  const [suffix, factor] = model && !isOurs ? [model.suffix, model.factor] : fitting;
  return withSuffix(String(Number((value / factor).toPrecision(14))), suffix);
}

export function withSuffix(number: string, suffix: string): string {
  return /^([%×]|.?\/s|)$/.test(suffix) && suffix !== "B/s"
    ? number + suffix
    : `${number} ${suffix}`;
}

/** Whether a value written so can stand for one in `unit`. */
export function fitsUnit({ family }: Quantity, unit: Unit): boolean {
  const pure = ["count", "ratio", "share"];
  if (family === "") return unit !== "ns" && unit !== "joules";
  return family === unit || (pure.includes(family) && pure.includes(unit));
}

export function formatQuantity(value: number, unit: Unit, usual = 3): string {
  const digits = unit === "ratio" || unit === "share" ? digitsNearOne(value, usual) : usual;
  const [suffix, factor] = fittingUnit(value, unit);
  const scaled = value / factor;
  const precision =
    Math.abs(scaled) >= 10 ** digits
      ? { maximumFractionDigits: 0 }
      : { maximumSignificantDigits: digits };
  return withSuffix(scaled.toLocaleString("en-US", precision), suffix);
}

/** In the unit of `model`, with one digit more, so that the two can be read side by side. */
export function formatLike(value: number, model: Quantity): string {
  const decimals = Math.round(-Math.log10((2 * model.rounding) / model.factor));
  const minimumFractionDigits = Math.min(Math.max(decimals, 0), 15);
  const scaled = value / model.factor;
  const digits = { minimumFractionDigits, maximumFractionDigits: minimumFractionDigits + 1 };
  const few = Math.abs(scaled) < 10 ** (1 - minimumFractionDigits) && scaled !== 0;
  const text = scaled.toLocaleString("en-US", few ? { maximumSignificantDigits: 3 } : digits);
  return withSuffix(text, model.suffix);
}
