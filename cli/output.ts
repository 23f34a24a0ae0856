// Writing to the terminal.
import { createReadStream } from "node:fs";

/** One huge cell must not widen every row. */
const WIDEST_PADDING = 200;

/** Scenarios come from strangers' links, so their text must not carry terminal escapes. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (control) => {
    return `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** No faster than the reader takes it. */
export async function printFile(path: string): Promise<void> {
  for await (const text of createReadStream(path, "utf8")) {
    const error = await new Promise((done) =>
      process.stdout.write(printable(text as string), done),
    );
    if (error) return;
  }
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function printError(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Indented columns. Those whose index is in `right` are aligned to the right. */
export function table(rows: readonly (readonly string[])[], right: readonly number[] = []): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, { length }] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(length, WIDEST_PADDING));
    }
  }
  const pad = (cell: string, column: number): string =>
    cell[right.includes(column) ? "padStart" : "padEnd"](widths[column] ?? 0);
  return rows.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd()).join("\n");
}
