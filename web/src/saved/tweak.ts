// Whether work is only a small change to the example that it began as.
import { type Content, titleOf } from "./entry.ts";

/** Lines of a script or a file, settings, and values. */
const MOST_NEW_PIECES = 5;

function pieces(value: unknown, key = ""): string[] {
  if (typeof value !== "object" || value === null) {
    return String(value)
      .split("\n")
      .map((line) => `${key} ${line}`);
  }
  const entries = Object.entries(value).filter(([name]) => name !== "ahead");
  return entries.flatMap(([name, inner]) => pieces(inner, Array.isArray(value) ? key : name));
}

export function isTweak(content: Content, example: Content): boolean {
  if (titleOf(content) !== titleOf(example)) return false;
  const known = new Set(pieces(example));
  return pieces(content).filter((piece) => !known.has(piece)).length <= MOST_NEW_PIECES;
}
