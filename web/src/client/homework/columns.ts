// Finding the ids and the links in a sheet. What is unclear is asked, not guessed.
import { type InputError, inputError } from "../problem.ts";
import { findHandIn } from "./handin.ts";
import { findHeader, ID_HEADING, isHeading, isPlainHeader, matches } from "./header.ts";
import { isSameStudent, roundsTo } from "./ids.ts";
import { brief } from "./rules.ts";
import { cellOf, type Row } from "./sheet.ts";
import { normalId } from "./variant.ts";

/** Each is a heading, or a number from 1. */
export interface ColumnChoice {
  readonly idColumn?: string;
  readonly linkColumn?: string;
}

export interface Skipped {
  readonly row: Row;
  /** A clause, such as "it repeats the header". */
  readonly why: string;
}

/** Each row of the sheet is the header, or is in `rows` or in `skipped`. */
export interface Table {
  readonly header: Row | undefined;
  readonly rows: readonly Row[];
  readonly skipped: readonly Skipped[];
  readonly columns: readonly number[];
  readonly idColumn: number;
  readonly linkColumn: number;
  /** The cell with the row's link, which a quiz that shuffles its questions puts in any column. */
  readonly linkCellOf: (row: Row) => string;
  readonly nameOf: (column: number) => string;
  /** What the lecturer should check in how the sheet was read. */
  readonly doubts: readonly string[];
}

const LINK_HEADING = /link|url|submission|answer|response|online text|hand.?in/i;

/** Those with more than half of the highest count: one odd row makes no rival. */
function leaders(columns: readonly number[], count: (column: number) => number): number[] {
  const counts = columns.map(count);
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  return columns.filter((_, index) => (counts[index] ?? 0) * 2 > most);
}

/** `ownerOf` gives the id that a link was made for, which shows where the ids are. */
export async function findTable(
  all: readonly Row[],
  choice: ColumnChoice,
  ownerOf: (link: string) => Promise<string | null>,
): Promise<Table> {
  const firstLink = all.find(({ cells }) => cells.some(findHandIn));
  const header = findHeader(all, [choice.idColumn, choice.linkColumn]);
  const headings = header?.cells.join();
  const whySkipped = ({ line, cells }: Row): string | null => {
    if (header && line < header.line) return "it is above the header";
    if (cells.join() === headings) return "it repeats the header";
    if (cells.every((cell) => /^(\{".*\})?$/.test(cell))) return "it describes the columns";
    if (header || line >= (firstLink?.line ?? 0)) return null;
    const [text = "", more] = cells.filter(Boolean);
    return !more && /\s/.test(text) ? "it is a title" : null;
  };
  const rows: Row[] = [];
  const skipped: Skipped[] = [];
  for (const row of all.filter((other) => other !== header)) {
    const why = whySkipped(row);
    if (why) skipped.push({ row, why });
    else rows.push(row);
  }
  const width = Math.max(header?.cells.length ?? 0, firstLink?.cells.length ?? 0);
  const columns = Array.from({ length: width }, (_, column) => column);
  if (columns.length < 2) {
    throw inputError(
      "The sheet has no table of ids and links.",
      "Give it two columns: `id` and `link`.",
    );
  }
  const nameOf = (column: number): string =>
    cellOf(header, column)
      ? `${column + 1} (\`${brief(cellOf(header, column))}\`)`
      : `${column + 1}`;
  const unclear = (cause: string, what: string, among: readonly number[]): InputError => {
    const names = (among.length > 1 ? among : columns).slice(0, 20).map(nameOf).join(", ");
    return inputError(
      cause,
      `Name the ${what} column (--${what}-column) by its heading or its number: ${names}.`,
    );
  };
  const only = (what: string, found: readonly number[]): number => {
    if (found.length === 1 && found[0] !== undefined) return found[0];
    throw unclear(
      `${found.length > 0 ? "Several columns" : "No column"} could hold the ${what}s.`,
      what,
      found,
    );
  };
  const named = (what: string, wanted: string): number => {
    const found = columns.filter((column) => isHeading(cellOf(header, column), wanted));
    if (found.length > 0) return only(what, found);
    if (columns.includes(Number(wanted) - 1)) return Number(wanted) - 1;
    throw unclear(`The sheet has no column \`${brief(wanted)}\`.`, what, []);
  };
  const headed = (pattern: RegExp): number[] =>
    columns.filter((column) => matches(pattern, cellOf(header, column)));

  const linked = leaders(
    columns,
    (column) => rows.filter((row) => findHandIn(cellOf(row, column))).length,
  );
  const hasRivals = rows.some(
    ({ cells }) => new Set(linked.flatMap((at) => findHandIn(cells[at] ?? "") ?? [])).size > 1,
  );
  const likelyLinks = hasRivals ? linked : linked.slice(0, 1);
  const linkColumn = choice.linkColumn
    ? named("link", choice.linkColumn)
    : only("link", linked.length > 0 ? likelyLinks : headed(LINK_HEADING));
  const linkCellOf = (row: Row): string => {
    const cell = cellOf(row, linkColumn);
    return choice.linkColumn || findHandIn(cell) ? cell : (row.cells.findLast(findHandIn) ?? cell);
  };

  const likelyIds = async (): Promise<number[]> => {
    const links = rows.map((row) => findHandIn(linkCellOf(row)));
    const owners = await Promise.all(links.map(async (link) => link && ownerOf(link)));
    const idsIn = (column: number): string[] => rows.map((row) => normalId(cellOf(row, column)));
    const agreeing = (among: number[], agree: typeof isSameStudent): number[] =>
      leaders(
        among,
        (at) => idsIn(at).filter((id, row) => id && agree(owners[row] ?? "", id)).length,
      );
    const closest = (among: number[]): number[] => {
      const near = agreeing(among, (owner, id) => isSameStudent(owner, id) || roundsTo(owner, id));
      const exact = agreeing(near, (owner, id) => owner === id);
      return exact.length > 0 ? exact : near;
    };
    const others = columns.filter((column) => column !== linkColumn);
    const byHeading = headed(ID_HEADING).filter((column) => column !== linkColumn);
    const found =
      [closest(byHeading), closest(others), byHeading].find(({ length }) => length > 0) ?? others;
    const distinct = new Map(found.toReversed().map((at) => [JSON.stringify(idsIn(at)), at]));
    return [...distinct.values()].sort((a, b) => a - b);
  };
  const idColumn = choice.idColumn ? named("id", choice.idColumn) : only("id", await likelyIds());
  if (idColumn === linkColumn)
    throw unclear("One column cannot hold both ids and links.", "id", []);

  const doubts = (choice.linkColumn ? [] : rows).flatMap((row) => {
    const marked = findHandIn(linkCellOf(row));
    const other = row.cells.findIndex((cell) => (findHandIn(cell) ?? marked) !== marked);
    return other < 0
      ? []
      : `Line ${row.line} has another link, in column ${nameOf(other)}, which is not marked. Give it a row of its own to have it count.`;
  });
  if (header && !isPlainHeader(header, [choice.idColumn, choice.linkColumn])) {
    doubts.unshift(
      `Line ${header.line} is taken for the header. If \`${brief(cellOf(header, idColumn))}\` is a student, they handed in no link.`,
    );
  }
  return { header, rows, skipped, columns, idColumn, linkColumn, linkCellOf, nameOf, doubts };
}
