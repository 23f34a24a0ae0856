// The colours of a chart: the page's tokens on screen, and their light values in a file.
import { createContext } from "react";
import tokens from "../styles/tokens.css?raw";

export interface Ink {
  colour(token: string): string;
  readonly font: string;
  /** The size of a label; every other length follows it. */
  readonly em: number;
}

export const screenInk = (em: number): Ink => ({
  colour: (token) => `var(--${token})`,
  font: "inherit",
  em,
});

const PRINT_INK: Ink = {
  colour: (token) => new RegExp(`--${token}: light-dark\\((#\\w+)`).exec(tokens)?.[1] ?? "black",
  font: "Helvetica, Arial, sans-serif",
  em: 14,
};

export const InkContext = createContext(PRINT_INK);

/** The hues of Okabe and Ito, in an order that keeps neighbours apart. */
export const HUES = [
  "ciphertext",
  "plaintext",
  "counter",
  "mac",
  "tree",
  "attack",
  "control",
  "text",
];

/** An estimate, since a chart is also drawn where nothing can measure text. */
export function textWidth(text: string, em: number): number {
  const narrow = text.match(/[ijlt.,:;'|() -]/g)?.length ?? 0;
  const wide = text.match(/[A-Zmw%]/g)?.length ?? 0;
  return em * (0.58 * text.length - 0.24 * narrow + 0.14 * wide);
}

export function shorten(text: string, width: number, em: number): string {
  let kept = text.slice(0, 200);
  while (kept.length > 1 && textWidth(kept, em) > width) kept = kept.slice(0, -1);
  return kept === text ? text : `${kept.slice(0, -1)}…`;
}

/** Breaks at spaces and after hyphens. A word longer than `width` stays whole. */
export function wrap(text: string, width: number, em: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/(?<=[ -])/)) {
    const longer = (lines.at(-1) ?? "") + word;
    if (lines.length > 0 && textWidth(longer.trim(), em) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => line.trim());
}
