// A file's bytes as text, however the user's editor, shell or spreadsheet saved it.
import { inputError } from "./problem.ts";

/** Reads UTF-8, or UTF-16 with its byte order mark, and ends every line with a line feed. */
export function decodeText(bytes: Uint8Array): string {
  const text = unixLines(decode(bytes));
  if (!text.includes("\0")) return text;
  throw notText(text, text.indexOf("\0"));
}

function decode(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const lossy = unixLines(new TextDecoder(encoding).decode(bytes));
    throw notText(lossy, lossy.indexOf("\ufffd"));
  }
}

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return "utf-8";
}

function unixLines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

function notText(text: string, offset: number): Error {
  return inputError(
    "This line holds bytes that are not UTF-8 text.",
    "Check that this is the right file, and save it as UTF-8.",
    { in: "file", line: text.slice(0, offset).split("\n").length },
  );
}
