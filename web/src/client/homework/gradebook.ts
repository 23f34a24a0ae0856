// From a sheet of ids and links to a sheet of marks.
import type { Assignment } from "../protocol/index.ts";
import { csvCell } from "../study/export.ts";
import { type ColumnChoice, findTable } from "./columns.ts";
import { findHandIn, LONGEST_CELL } from "./handin.ts";
import { type Mark, unmarked } from "./mark.ts";
import { brief } from "./rules.ts";
import { readRows } from "./sheet.ts";
import { LONGEST_ID, normalId, sumOfPoints } from "./variant.ts";

/** `ownerOf` and `markLink` on a thread that starts afresh after a fault. */
export interface Marker {
  ownerOf(link: string): Promise<string | null>;
  markLink(id: string, link: string): Promise<Mark>;
}

export const KEEPS = ["last", "first", "best"] as const;

export interface GradeOptions extends ColumnChoice {
  /** Which of an id's links counts. */
  readonly keep?: (typeof KEEPS)[number];
  readonly onProgress?: (done: number, all: number) => void;
}

export interface Entry extends Mark {
  /** As the sheet spells it. */
  readonly id: string;
  readonly line: number;
}

export interface Gradebook {
  readonly entries: readonly Entry[];
  readonly summary: string;
}

async function markRow(marker: Marker, id: string, cell: string): Promise<Mark> {
  if (!normalId(id)) return unmarked("refused", "The row has no id.");
  if (!cell) return unmarked("missing", "Nothing was handed in.");
  if (cell.length > LONGEST_CELL)
    return unmarked("refused", "The cell is far too long for a link.");
  const link = findHandIn(cell);
  if (!link)
    return unmarked("refused", `\`${brief(cell)}\` is not a link from the Hand in button.`);
  return marker.markLink(id, link).catch((error: unknown) => {
    const detail = error instanceof Error ? error.message : String(error);
    return unmarked("fault", `The simulator stopped on this link: ${detail}`);
  });
}

/** A row that could not be marked never displaces one that could. */
function choose(own: readonly Entry[], keep: GradeOptions["keep"]): Entry[] {
  const pools = [
    own.filter(({ status }) => status === "marked"),
    own.filter(({ status }) => status !== "missing"),
  ];
  const pool = pools.find(({ length }) => length > 0) ?? own;
  const ranked =
    keep === "best" ? pool.toSorted((a, b) => sumOfPoints(a.tasks) - sumOfPoints(b.tasks)) : pool;
  const kept = ranked.at(keep === "first" ? 0 : -1);
  if (!kept || own.length === 1) return [...own];
  const lines = own.map(({ line, status }) => (status === "marked" ? line : `${line} (${status})`));
  return [
    {
      ...kept,
      reasons: [
        ...kept.reasons,
        `This id is on lines ${lines.join(", ")}; line ${kept.line} counts.`,
      ],
    },
  ];
}

/** One entry for each id, in the sheet's order. */
export async function gradeSheet(
  text: string,
  marker: Marker,
  options: GradeOptions = {},
): Promise<Gradebook> {
  const ownerOf = (link: string): Promise<string | null> => marker.ownerOf(link).catch(() => null);
  const { rows, idColumn, linkColumn, note } = await findTable(readRows(text), options, ownerOf);
  const students = new Map<string | number, Entry[]>();
  for (const [index, { line, cells }] of rows.entries()) {
    const id = (cells[idColumn] ?? "").slice(0, 2 * LONGEST_ID);
    const cell = cells[linkColumn] ?? "";
    if (!id && !cells.some(findHandIn)) continue;
    const isAstray = !options.linkColumn && !findHandIn(cell) && cells.some(findHandIn);
    const mark = isAstray
      ? unmarked("refused", "The row's link is not in the column of links.")
      : await markRow(marker, id, cell);
    const key = normalId(id) || line;
    if (!students.has(key)) students.set(key, []);
    students.get(key)?.push({ ...mark, id, line });
    options.onProgress?.(index + 1, rows.length);
  }
  const entries = [...students.values()].flatMap((own) => choose(own, options.keep));
  const count = (wanted: Mark["status"]): number =>
    entries.filter(({ status }) => status === wanted).length;
  const faults = count("fault") > 0 ? `; faults: ${count("fault")}` : "";
  return {
    entries,
    summary: `${note} Marked: ${count("marked")}; refused: ${count("refused")}; missing: ${count("missing")}${faults}.`,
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
