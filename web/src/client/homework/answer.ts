// A question's answer, as students really type it.
import type { Unit } from "../protocol/index.ts";
import { fitsUnit, formatQuantity, parseQuantity } from "../study/quantity.ts";

const LONGEST_ANSWER = 200;

const UNIT_NAMES: readonly [name: RegExp, symbol: string][] = [
  [/^(nanosec(ond)?s?|nsecs?|ns)$/i, "ns"],
  [/^(microsec(ond)?s?|[uμ]secs?|[uμ]s)$/i, "us"],
  [/^(millisec(ond)?s?|msecs?|ms)$/i, "ms"],
  [/^(sec(ond)?s?)$/i, "s"],
  [/^(picojoules?|pj)$/i, "pJ"],
  [/^(nanojoules?|nj)$/i, "nJ"],
  [/^(microjoules?|[uμ]j)$/i, "uJ"],
  [/^millijoules?$/i, "mJ"],
  [/^joules?$/i, "J"],
  [/^bytes?$/i, "B"],
  [/^ki(lo|bi)bytes?$/i, "KiB"],
  [/^me(ga|bi)bytes?$/i, "MiB"],
  [/^gi(ga|bi)bytes?$/i, "GiB"],
  [/^per ?cent$/i, "%"],
  [/^times$/i, "x"],
];

const NUMBER_AND_WORDS = /^(0x[\da-f]+|-?[\d,.]+(?:e[+-]?\d+)?) ?(.*)$/i;
/** What is counted, such as "blocks" or "cache lines". */
const NOUN = /^\p{L}{3}[\p{L} -]*$/u;
/** Words after which the number alone is not what the student means. */
const CHANGES_THE_NUMBER =
  /\b(hundred|thousand|[mb]illion|mio|lakh|dozen|kilo|mega|giga|half|squared|or|not|plus|minus|point)s?\b/i;
const LEAD_IN = /^((the )?answer( is|:)|about|around|roughly|approx(imately|\.)?|[~≈=+]) ?/i;

/** Without what a keyboard or a sentence adds: wide characters, quotes, a full stop. */
export function plainAnswer(text: string): string {
  return text
    .slice(0, LONGEST_ANSWER)
    .replace(/(?<=\d)(?=[⁰¹²³⁴-⁹])/g, "^")
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replaceAll("−", "-")
    .replace(/\s+/g, " ")
    .replace(/^[ "'`“‘]+|[ "'`”’.。,;!]+$/g, "");
}

/** A comma before three digits groups thousands, unless only a zero comes before it. */
function withPoint(number: string): string {
  return number
    .replace(/(?<=\d)[ '’_](?=\d{3}(?!\d))/g, "")
    .replace(/^(-?0),|^(-?\d+),(?!\d{3}(?!\d))/, "$1$2.")
    .replace(/^-?(?=\.)/, (sign) => `${sign}0`);
}

/** Null if it cannot be read. A bare number is in the metric's own unit. */
export function readMeasure(text: string, unit: Unit): number | null {
  if (text.length > LONGEST_ANSWER) return null;
  const plain = withPoint(plainAnswer(text).replace(LEAD_IN, ""));
  const [, number = "", words = ""] = NUMBER_AND_WORDS.exec(plain) ?? [];
  const symbol = UNIT_NAMES.find(([name]) => name.test(words))?.[1];
  const isNoun = NOUN.test(words) && !CHANGES_THE_NUMBER.test(words) && !isUnit(words);
  const mayCount = unit === "count" || unit === "ratio";
  // The page shows only binary units of bytes, so a student's "Kb" or "MB/s" means one of those.
  const asShown = words.replace(/^([kmgt])i?b(\/s)?$/i, "$1iB$2");
  const suffix = symbol ?? (mayCount && isNoun ? "" : asShown);
  const quantity = parseQuantity(`${number.replace(/\.$/, "")} ${suffix}`);
  return quantity && (!quantity.family || fitsUnit(quantity, unit)) ? quantity.value : null;
}

/** Whether the words begin with a unit, as in "KiB of data". */
function isUnit(words: string): boolean {
  const [first = ""] = words.split(" ");
  return parseQuantity(`1 ${first}`)?.family !== first || /^(bytes?|percent)$/i.test(first);
}

export function howToWrite(unit: Unit): string {
  return `Write it like ${formatQuantity(unit === "share" ? 0.125 : 1250, unit)}.`;
}
