// From a sheet of ids and links to a sheet of marks.
import type { Assignment } from "../protocol/index.ts";
import { csvCell } from "../study/export.ts";
import { choose, type Keep } from "./choice.ts";
import { type ColumnChoice, findTable, type Skipped, type Table } from "./columns.ts";
import type { DateOrder } from "./dates.ts";
import { History } from "./history.ts";
import type { Mark } from "./mark.ts";
import { brief } from "./rules.ts";
import { readRows } from "./sheet.ts";
import { groupBy, type Marker, markRow, type Submission } from "./submission.ts";
import { sumOfPoints } from "./variant.ts";

export interface GradeOptions extends ColumnChoice {
  /** Which of an id's links counts. */
  readonly keep?: Keep;
  /** Needed only if the sheet's dates read both ways, and a mark depends on it. */
  readonly dates?: DateOrder;
  readonly onProgress?: (done: number, all: number) => void;
}

export interface Entry extends Mark {
  /** As the sheet spells it, or as the link does if a spreadsheet has rounded it. */
  readonly id: string;
  /** The line that counts. */
  readonly line: number;
}

export interface Gradebook {
  readonly entries: readonly Entry[];
  readonly summary: string;
  /** Each row that is in no entry, and each mark that should be checked by hand. */
  readonly warnings: readonly string[];
}

const linesOf = (rows: readonly Submission[]): string =>
  `line${rows.length > 1 ? "s" : ""} ${rows.map(({ row }) => row.line).join(", ")}`;

function otherLines(own: readonly Submission[], kept: Submission): string[] {
  if (own.length === 1) return [];
  const lines = own.map(
    ({ row, status }) => row.line + (status === "marked" ? "" : ` (${status})`),
  );
  return [`This id is on lines ${lines.join(", ")}; line ${kept.row.line} counts.`];
}

/** Where the sheet's ids do not tell students apart as their links do. */
function idWarnings(all: readonly Submission[]): string[] {
  const rounded = all.filter(({ isRounded }) => isRounded);
  const marked = all.filter(({ status }) => status === "marked");
  const warnings = groupBy(marked, ({ owner }) => owner)
    .filter((rows) => new Set(rows.map(({ key }) => key)).size > 1)
    .map(
      (rows) =>
        `The links on ${linesOf(rows)} were all made for \`${brief(rows[0]?.owner ?? "")}\`, and are marked apart. Check whose they are.`,
    );
  if (rounded.length === 0) return warnings;
  return [
    `A spreadsheet has rounded the ids on ${linesOf(rounded)}, so their links cannot be checked against them. Export the ids as text.`,
    ...warnings,
  ];
}

function describeSkipped({ row, why }: Skipped): string {
  const text = brief(row.cells.filter(Boolean).join(", ").replace(/\s+/g, " "));
  return `Line ${row.line}, \`${text}\`, is skipped: ${why}.`;
}

function summarise(
  table: Table,
  order: string,
  entries: readonly Entry[],
  skipped: number,
): string {
  const { header, nameOf, idColumn, linkColumn } = table;
  const count = (wanted: Mark["status"]): number =>
    entries.filter(({ status }) => status === wanted).length;
  const unusual = Object.entries({ faults: count("fault"), "rows skipped": skipped })
    .map(([what, number]) => (number > 0 ? `; ${what}: ${number}` : ""))
    .join("");
  return [
    header ? `The header is line ${header.line}.` : "There is no header.",
    `Ids are from column ${nameOf(idColumn)}, and links from column ${nameOf(linkColumn)}.`,
    order && `An id's links are put in order by ${order}.`,
    `Marked: ${count("marked")}; refused: ${count("refused")}; missing: ${count("missing")}${unusual}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** One entry for each id, in the sheet's order. Every other row is named in a warning. */
export async function gradeSheet(
  text: string,
  marker: Marker,
  options: GradeOptions = {},
): Promise<Gradebook> {
  const ownerOf = (link: string): Promise<string | null> => marker.ownerOf(link).catch(() => null);
  const table = await findTable(readRows(text), options, ownerOf);
  const history = new History(table, options.dates);
  const skipped = [...table.skipped];
  const all: Submission[] = [];
  for (const [index, row] of table.rows.entries()) {
    const submission = await markRow({ ...marker, ownerOf }, table, row);
    if (submission) all.push(submission);
    else skipped.push({ row, why: "it has no id and no link" });
    options.onProgress?.(index + 1, table.rows.length);
  }
  const warnings = skipped.sort((a, b) => a.row.line - b.row.line).map(describeSkipped);
  const entries = groupBy(all, ({ key }) => key).map((own): Entry => {
    const { kept, doubts } = choose(own, history, options.keep ?? "last");
    const { id, row, status, tasks } = kept;
    warnings.push(...doubts.map((doubt) => `\`${brief(id)}\`: ${doubt}`));
    const reasons = [...kept.reasons, ...otherLines(own, kept), ...doubts];
    return { id, line: row.line, status, tasks, reasons };
  });
  const order = entries.length < all.length ? history.basis || "their place in the sheet" : "";
  return {
    entries,
    summary: summarise(table, order, entries, skipped.length),
    warnings: [...table.doubts, ...warnings, ...idWarnings(all)],
  };
}

export function marksCsv({ tasks }: Assignment, entries: readonly Entry[]): string {
  const head = [
    "id",
    "points",
    "out_of",
    ...tasks.map(({ name }) => name),
    "status",
    "reasons",
    "line",
  ];
  const rows = entries.map((entry) => [
    entry.id,
    sumOfPoints(entry.tasks),
    sumOfPoints(tasks),
    ...tasks.map((_, index) => entry.tasks[index]?.points ?? 0),
    entry.status,
    entry.reasons.join(" ").replace(/\p{Cc}+/gu, " "),
    entry.line,
  ]);
  return [head, ...rows].map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
}
