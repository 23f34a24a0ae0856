// A file's bytes as text.
import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { inputError } from "./problem.ts";

/** What stands in the text for bytes that are not UTF-8. */
export const LOST = "\ufffd";

/** Reads UTF-8, or the encoding that a byte-order mark names. Every line ends in a line feed. */
export const textOf = (bytes: Uint8Array): string =>
  legacyHookDecode(bytes).replace(/\r\n?/g, "\n");

/** Like `textOf`, for a file in which every character counts. */
export function decodeText(bytes: Uint8Array): string {
  const text = textOf(bytes);
  const lines = text.split("\n");
  const at = lines.findIndex((line) => line.includes(LOST) || line.includes("\0"));
  if (at < 0) return text;
  throw inputError(
    "This line holds bytes that are not UTF-8 text.",
    "Check that this is the right file, and save it as UTF-8.",
    { in: "file", line: at + 1 },
  );
}
