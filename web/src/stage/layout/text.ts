// Text is measured by estimate, so that layout is pure and needs no DOM.

/** The smallest type on the stage, in stage units. */
export const SMALL = 11;
export const TITLE = 12;

export type Face = "sans" | "caps" | "mono";

function sansWidth(character: string): number {
  if (/[ .,:;'·|ijlI]/.test(character)) return 0.29;
  if (/[ftr"()-]/.test(character)) return 0.41;
  if (/[mwMW…]/.test(character)) return 0.92;
  return /[a-z]/.test(character) ? 0.58 : 0.67;
}

export function textWidth(text: string, size = SMALL, face: Face = "sans"): number {
  const characters = Array.from(text);
  if (face === "mono") return characters.length * 0.6 * size;
  const tracking = face === "caps" ? 0.04 : 0;
  return characters.reduce((total, next) => total + sansWidth(next) + tracking, 0) * size;
}

/** The first wording that fits, or nothing. */
export function firstFit(
  wordings: readonly string[],
  width: number,
  size = SMALL,
  face: Face = "sans",
): string {
  return wordings.find((text) => textWidth(text, size, face) <= width) ?? "";
}

/** The text, cut short with an ellipsis if need be; nothing if under three characters fit. */
export function shorten(text: string, width: number, size = SMALL, face: Face = "sans"): string {
  if (textWidth(text, size, face) <= width) return text;
  const characters = Array.from(text).slice(0, Math.ceil(width / (0.29 * size)));
  for (let length = characters.length - 1; length >= 3; length--) {
    const cut = `${characters.slice(0, length).join("").trimEnd()}…`;
    if (textWidth(cut, size, face) <= width) return cut;
  }
  return "";
}

/** The text in lines that fit, broken at its spaces. */
export function wrap(text: string, width: number, size = SMALL): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
