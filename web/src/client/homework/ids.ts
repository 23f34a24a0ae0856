// How an id in a sheet relates to the one that a student typed. All ids here are from `normalId`.
import { LOST } from "../text.ts";

/** Course sites write a dash or a word where they know no id. */
export const isNoId = (id: string): boolean => /^([^\p{L}\p{N}]*|anonymous|#?n\/a|null)$/u.test(id);

/** The part before the `@`, or null if the text is no address. */
export const mailboxOf = (id: string): string | null =>
  /^([^\s@/]+)@[^\s@/]+$/.exec(id)?.[1]?.replace(/^0+(?=\d+$)/, "") ?? null;

/** An address stands for the name before its `@`, but two addresses are two students. */
export const isSameStudent = (a: string, b: string): boolean =>
  a === b || mailboxOf(a) === b || mailboxOf(b) === a || losesTo(a, b) || losesTo(b, a);

/** Whether `shown` is `whole` from a sheet that was not saved as UTF-8. */
export function losesTo(whole: string, shown: string): boolean {
  const skeleton = (id: string): string => id.replace(/\P{ASCII}+/gu, LOST);
  return shown.includes(LOST) && skeleton(whole) === skeleton(shown);
}

/** The digits left of a long number that a spreadsheet shows with an exponent, or cuts to 15. */
function digitsKept(id: string): { digits: string; length: number } | null {
  if (/^\d{15}0+$/.test(id)) return { digits: id.slice(0, 15), length: id.length };
  const [, first, rest = "", exponent] = /^(\d)(?:[.,](\d+))?e\+(\d+)$/.exec(id) ?? [];
  return first ? { digits: (first + rest).slice(0, 15), length: Number(exponent) + 1 } : null;
}

export const looksRounded = (id: string): boolean => digitsKept(id) !== null;

/** Whether a spreadsheet could have made `shown` of `whole`. */
export function roundsTo(whole: string, shown: string): boolean {
  const kept = digitsKept(shown);
  if (!kept || !/^\d+$/.test(whole) || whole.length !== kept.length) return false;
  const excess = Number(kept.digits) - Number(whole.slice(0, kept.digits.length));
  return excess === 0 || (excess === 1 && Number(whole[kept.digits.length]) >= 5);
}
