// Finding the header, the ids and the links in a sheet. What is unclear is asked, not guessed.
import { type InputError, inputError } from "../problem.ts";
import { findHandIn } from "./handin.ts";
import { brief } from "./rules.ts";
import type { Row } from "./sheet.ts";
import { normalId } from "./variant.ts";

/** Each is a heading, or a number from 1. */
export interface ColumnChoice {
  readonly idColumn?: string;
  readonly linkColumn?: string;
}

export interface Table {
  readonly rows: readonly Row[];
  readonly idColumn: number;
  readonly linkColumn: number;
  /** Which columns were used, for the lecturer to confirm. */
  readonly note: string;
}

const ID_HEADING =
  /^(?!.*[:=])(.*[\s_-])?(ids?|identifier|user ?(name|id)|login|e-?mail|(student|net) ?(id|number|no\.?)|matri\S+|student)([\s_-].*)?$/i;
const LINK_HEADING = /link|url|submission|answer|response|online text|hand.?in/i;
const LONGEST_HEADING = 200;

const cellOf = (row: Row | undefined, column: number): string => row?.cells[column] ?? "";
const matches = (pattern: RegExp, cell: string): boolean =>
  cell.length <= LONGEST_HEADING && pattern.test(cell);
const isHeading = (cell: string, wanted?: string): boolean =>
  cell.toLowerCase() === wanted?.trim().toLowerCase();

/** Of the rows above the first link, the one most like a header. Those above it are titles. */
function findHeader(above: readonly Row[], choice: ColumnChoice): Row | undefined {
  const score = ({ cells }: Row): number => {
    const filled = cells.filter(Boolean);
    if (filled.length < 2) return 0;
    const isNamed = filled.some(
      (cell) => isHeading(cell, choice.idColumn) || isHeading(cell, choice.linkColumn),
    );
    const hints = [ID_HEADING, LINK_HEADING].filter((hint) =>
      filled.some((cell) => matches(hint, cell)),
    );
    return Number(isNamed) * 4 + hints.length + filled.length / (filled.length + 1);
  };
  return above.reduce<Row | undefined>(
    (best, row) => (score(row) > (best ? score(best) : 0) ? row : best),
    undefined,
  );
}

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
  const firstLink = all.findIndex(({ cells }) => cells.some(findHandIn));
  const header = findHeader(firstLink < 0 ? all : all.slice(0, firstLink), choice);
  const headings = header?.cells.join();
  const rows = all.filter(({ line, cells }) => {
    const isRepeat = cells.join() === headings;
    return header
      ? line > header.line && !isRepeat
      : cells.length > 1 &&
          (cells.filter(Boolean).length > 1 || line >= (all[firstLink]?.line ?? 0));
  });
  const columns = [...((header ?? all[firstLink])?.cells.keys() ?? [])];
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
  const linkColumn = choice.linkColumn
    ? named("link", choice.linkColumn)
    : only("link", linked.length > 0 ? linked : headed(LINK_HEADING));

  const likelyIds = async (): Promise<number[]> => {
    const links = rows.map((row) => findHandIn(cellOf(row, linkColumn)));
    const owners = await Promise.all(links.map(async (link) => link && ownerOf(link)));
    const idsIn = (column: number): string[] => rows.map((row) => normalId(cellOf(row, column)));
    const agreement = (column: number): number =>
      idsIn(column).filter((id, at) => id === owners[at]).length;
    const others = columns.filter((column) => column !== linkColumn);
    const byHeading = headed(ID_HEADING).filter((column) => column !== linkColumn);
    const found =
      [leaders(byHeading, agreement), leaders(others, agreement), byHeading].find(
        ({ length }) => length > 0,
      ) ?? others;
    const distinct = new Map(found.toReversed().map((at) => [JSON.stringify(idsIn(at)), at]));
    return [...distinct.values()].sort((a, b) => a - b);
  };
  const idColumn = choice.idColumn ? named("id", choice.idColumn) : only("id", await likelyIds());
  if (idColumn === linkColumn)
    throw unclear("One column cannot hold both ids and links.", "id", []);
  const note = `Ids are from column ${nameOf(idColumn)}, and links from column ${nameOf(linkColumn)}.`;
  return { rows, idColumn, linkColumn, note };
}
