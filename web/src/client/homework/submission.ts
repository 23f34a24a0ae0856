// One row of a sheet: whose it is, and what its link earns.
import { LOST } from "../text.ts";
import type { Table } from "./columns.ts";
import { findHandIn, LONGEST_CELL } from "./handin.ts";
import { isNoId, looksRounded, losesTo, roundsTo } from "./ids.ts";
import { type Mark, unmarked } from "./mark.ts";
import { brief } from "./rules.ts";
import { cellOf, type Row } from "./sheet.ts";
import { LONGEST_ID, normalId } from "./variant.ts";

/** `ownerOf` and `markLink` on a thread that starts afresh after a fault. */
export interface Marker {
  ownerOf(link: string): Promise<string | null>;
  markLink(id: string, link: string): Promise<Mark>;
}

/** Text that was meant as a link, unlike a course site's dash or a student's excuse. */
const LIKE_A_LINK = /:\/\/|www\.|#\/|[\w-]{40}/;

async function markCell(marker: Marker, id: string, cell: string): Promise<Mark> {
  if (cell.length > LONGEST_CELL)
    return unmarked("refused", "The cell is far too long for a link.");
  const link = findHandIn(cell);
  if (!link) {
    const quoted = `\`${brief(cell)}\``;
    if (LIKE_A_LINK.test(cell))
      return unmarked("refused", `${quoted} is not a link from the Hand in button.`);
    const says = /[\p{L}\p{N}]/u.test(cell) ? ` The cell says ${quoted}.` : "";
    return unmarked("missing", `Nothing was handed in.${says}`);
  }
  return marker.markLink(id, link).catch((error: unknown) => {
    const detail = error instanceof Error ? error.message : String(error);
    return unmarked("fault", `The simulator stopped on this link: ${detail}`);
  });
}

export interface Submission extends Mark {
  readonly id: string;
  readonly row: Row;
  /** Rows with the same key are one student's. A row whose id is lost has a key of its own. */
  readonly key: string | number;
  /** The id in its link. */
  readonly owner: string | null;
  readonly isRounded: boolean;
}

/** Null for a row with neither an id nor a link. */
export async function markRow(marker: Marker, table: Table, row: Row): Promise<Submission | null> {
  const cell = table.linkCellOf(row);
  const link = findHandIn(cell);
  const owner = link && (await marker.ownerOf(link));
  const shown = cellOf(row, table.idColumn).slice(0, 2 * LONGEST_ID);
  const written = owner && losesTo(owner, normalId(shown)) ? owner : shown;
  const student = normalId(written);
  if (isNoId(student)) {
    if (!link) return null;
    const whose = owner ? ` Its link was made for \`${brief(owner)}\`.` : "";
    const mark = unmarked("refused", `The row has no id.${whose}`);
    return { ...mark, id: written, row, key: row.line, owner, isRounded: false };
  }
  const isRounded = looksRounded(student) && owner !== student;
  const id = isRounded && owner && roundsTo(owner, student) ? owner : written;
  const mark = await markCell(marker, id, cell);
  const notes: string[] = [];
  if (isRounded) {
    const source = id === written ? "" : ", so it is taken from the link";
    notes.push(`A spreadsheet has rounded the id to \`${written}\`${source}.`);
  }
  const isDamaged = written.includes(LOST);
  if (isDamaged) notes.push("Letters of the id are lost, as the sheet is not saved as UTF-8.");
  if (cell !== cellOf(row, table.linkColumn)) {
    notes.push(`The link is in column ${table.nameOf(row.cells.lastIndexOf(cell))}.`);
  }
  const key = isRounded || isDamaged ? row.line : student;
  return { ...mark, reasons: [...mark.reasons, ...notes], id, row, key, owner, isRounded };
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items)
    if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}
