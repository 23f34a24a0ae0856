// The times at which rows were handed in, as course sites and spreadsheets write them.

export const DATE_ORDERS = ["day-first", "month-first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const LONGEST_DATE = 80;
const CLOCK = /t?(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.? ?m\b\.?)?(.*)/;
/** After a year, as in Finnish and Danish: "2.3.2026 klo 13.00". */
const POINTED_CLOCK = /(?<=\d{4},? \D{0,5})\d{1,2}\.\d\d(\.\d\d)?$/;
const OFFSET = /(?:^ ?|gmt ?|utc ?)([+-])(\d{1,2}):?(\d\d)?/;
/** The languages whose names of months are read. */
const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "tr"];

let monthNames: string[][] | undefined;

/** From 1. The last name counts, as a weekday before it may look like one: "mar. 7 avril". */
function monthIn(text: string): number | undefined {
  monthNames ??= Array.from({ length: 12 }, (_, month) =>
    LANGUAGES.map((language) =>
      new Date(2000, month, 15)
        .toLocaleDateString(language, { day: "numeric", month: "long" })
        .toLowerCase()
        .replace(/.*?(\p{L}+)$/u, "$1"),
    ),
  );
  for (const word of text.match(/\p{L}{3,}/gu)?.toReversed() ?? []) {
    const found = monthNames.findIndex((names) => names.some((name) => name.startsWith(word)));
    if (found >= 0) return found + 1;
  }
  return undefined;
}

function partsOf(date: string, order: DateOrder): (number | undefined)[] {
  const numbers = date.match(/\d+/g)?.map(Number) ?? [];
  const [a = 0, b, c] = numbers;
  if (numbers.length === 2) return a > 31 ? [a, monthIn(date), b] : [b, monthIn(date), a];
  if (numbers.length !== 3 || !/\d[-/.年년] ?\d+[-/.月월] ?\d/.test(date)) return [];
  if (a > 31) return [a, b, c];
  // No country that writes dates with points puts the month first.
  return order === "day-first" || /\d\. ?\d/.test(date) ? [c, b, a] : [c, a, b];
}

/** In milliseconds, for putting rows in order. A zone counts only if it is written as an offset. */
export function readDate(cell: string, order: DateOrder): number | null {
  if (cell.length > LONGEST_DATE) return null;
  const text = cell
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(POINTED_CLOCK, (clock) => clock.replaceAll(".", ":"));
  const [clock = "", hour = 0, minute = 0, second = 0, half, after = ""] = CLOCK.exec(text) ?? [];
  const before = text.slice(0, text.length - clock.length);
  const [year, month, day] = partsOf(`${before} ${after.replace(OFFSET, "")}`, order);
  if (year === undefined || !month || !day) return null;
  const midnight = new Date(Date.UTC(year < 100 ? year + 2000 : year, month - 1, day));
  if (midnight.getUTCMonth() !== month - 1) return null;
  const isAfternoon = half === "p" || /下午|午後|오후/.test(text);
  const isMorning = half === "a" || /上午|午前|오전/.test(text);
  const hours = isAfternoon || isMorning ? (Number(hour) % 12) + (isAfternoon ? 12 : 0) : hour;
  const [, sign = "+", zoneHours = 0, zoneMinutes = 0] = OFFSET.exec(after) ?? [];
  const zone = Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const minutes = Number(hours) * 60 + Number(minute) - zone;
  return midnight.getTime() + (minutes * 60 + Number(second)) * 1000;
}
