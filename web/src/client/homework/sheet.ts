// A sheet's rows, as course sites and spreadsheets export them.
import Papa from "papaparse";
import { type InputError, inputError } from "../problem.ts";
import { textOf } from "../text.ts";

export interface Row {
  /** Where it starts in the file, from 1. */
  readonly line: number;
  readonly cells: readonly string[];
}

export const cellOf = (row: Row | undefined, column: number): string => row?.cells[column] ?? "";

export const SHEET_LIMIT_MIB = 64;
/** A spreadsheet may save all of its 1,048,576 rows, blank as they are. */
const MOST_LINES = 2_000_000;
/** Rows that are not blank, times the widest. */
const MOST_CELLS = 2_000_000;
/** A stray quote may be noticed only at the end of the text, which is then read again. */
const MOST_REREAD = 2 ** 24;
/** Enough to tell the delimiter by. */
const HEAD_LENGTH = 2 ** 16;

const DELIMITERS = ["\t", ",", ";", "|"];

function overLimit(limit: number, what: string, line: number): InputError {
  const cause = `The sheet is over its limit of ${limit.toLocaleString("en-US")} ${what}.`;
  return inputError(cause, "Split it, or keep only the ids and links.", { in: "file", line });
}

/** Letters that are not UTF-8 are lost, but links have none, and they hold the students' ids. */
export function decodeSheet(bytes: Uint8Array): string {
  const text = textOf(bytes);
  if (!text.includes("\0")) return text;
  throw inputError(
    "This is a workbook, an archive, or UTF-16 without its byte-order mark.",
    "Save the sheet as CSV in UTF-8.",
  );
}

/** A row with a stray quote would swallow those after it, so it is read as one bare line. */
function split(text: string, delimiter: string): { rows: Row[]; damaged: number } {
  const rows: Row[] = [];
  let [start, line, damaged, widest, reread] = [0, 1, 0, 0, 0];
  const take = (cells: string[], end: number): void => {
    if (cells.some((cell) => cell.trim())) {
      widest = Math.max(widest, cells.length);
      if ((rows.length + 1) * widest > MOST_CELLS) throw overLimit(MOST_CELLS, "cells", line);
      rows.push({ line, cells: cells.map((cell) => cell.trim()) });
    }
    line += text.slice(start, end).split("\n").length - 1;
    start = end;
  };
  while (start < text.length) {
    const from = start;
    let isStray = false;
    Papa.parse<string[]>(text.slice(from), {
      delimiter,
      newline: "\n",
      step: ({ data, errors, meta }, parser) => {
        isStray = errors.length > 0;
        if (!isStray) return take(data, from + meta.cursor);
        reread += from + meta.cursor - start;
        parser.abort();
      },
    });
    if (!isStray) break;
    if (++damaged > 1 && reread > MOST_REREAD) {
      const cause = "Too many rows have a quote that opens a cell and does not close it.";
      throw inputError(cause, "Export the sheet again as CSV.", { in: "file", line });
    }
    const end = text.indexOf("\n", start) + 1 || text.length;
    take(text.slice(start, end).replaceAll('"', "").split(delimiter), end);
  }
  return { rows, damaged };
}

/** How many rows have the commonest width, less the damaged ones. */
function regularity(text: string, delimiter: string): number {
  const { rows, damaged } = split(text, delimiter);
  const widths = new Map<number, number>();
  for (const { length } of rows.map(({ cells }) => cells)) {
    if (length > 1) widths.set(length, (widths.get(length) ?? 0) + 1);
  }
  return widths.size > 0 ? Math.max(...widths.values()) - damaged / 2 : -Infinity;
}

/** Blank rows are left out. */
export function readRows(sheet: string): Row[] {
  const text = sheet.replaceAll("\ufeff", "");
  if (text.split("\n", MOST_LINES + 2).length > MOST_LINES + 1) {
    throw overLimit(MOST_LINES, "lines", MOST_LINES + 1);
  }
  const stated = /^"?sep=([^"\n])"?\n/i.exec(text);
  if (stated?.[1]) return split(text, stated[1]).rows.filter(({ line }) => line > 1);
  const head = text.slice(0, HEAD_LENGTH).split("\n", 200).join("\n");
  const scores = DELIMITERS.map((delimiter) => regularity(head, delimiter));
  return split(text, DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",").rows;
}
