// Telling a sheet's header and titles from its students.
import { findHandIn } from "./handin.ts";
import type { Row } from "./sheet.ts";

export const ID_HEADING =
  /^(?!.*[:=])(.*[\s_-])?(ids?|identifier|user ?(name|id)|login|e-?mail|(student|net) ?(id|number|no\.?)|matri\S+|student)([\s_-].*)?$/i;
/** A whole cell, since a student's excuse may well mention a link. */
const PLAIN_LINK_HEADING = /^(link|url|submission|answer|response|online text|hand.?in)( \d+)?$/i;
const LONGEST_HEADING = 200;
/** Enough rows with links to tell what a student's row looks like. */
const MOST_MODELS = 50;

export const matches = (pattern: RegExp, cell: string): boolean =>
  cell.length <= LONGEST_HEADING && pattern.test(cell);

export const isHeading = (cell: string, wanted?: string): boolean =>
  cell.toLowerCase() === wanted?.trim().toLowerCase();

/** "s1234" and "s77" have one shape. Mere words have none, as a heading is made of them too. */
function shapeOf(cell: string): string | null {
  if (!matches(/[\d@]/, cell)) return null;
  return cell.includes("@") ? "@" : cell.replace(/\p{L}+/gu, "a").replace(/\d+/g, "9");
}

const isAmong = (cell: string, named: readonly (string | undefined)[]): boolean =>
  named.some((wanted) => wanted && isHeading(cell, wanted));

/** Whether a cell says that the row is a header. One in other words could be a student's row. */
export const isPlainHeader = ({ cells }: Row, named: readonly (string | undefined)[]): boolean =>
  cells.some(
    (cell) =>
      matches(ID_HEADING, cell) || matches(PLAIN_LINK_HEADING, cell) || isAmong(cell, named),
  );

/**
 * Of the rows above the first link, the one most like a header; `named` are headings that the user
 * gave. In doubt it is the earliest, since the rows above a header are not marked.
 */
export function findHeader(
  all: readonly Row[],
  named: readonly (string | undefined)[],
): Row | undefined {
  const linked = all.filter(({ cells }) => cells.some(findHandIn)).slice(0, MOST_MODELS);
  const [model] = linked;
  const linkColumn = model?.cells.findIndex(findHandIn) ?? -1;
  const shapes = new Set(
    linked.flatMap(({ cells }) => cells.map((cell, at) => `${at} ${shapeOf(cell) ?? "none"}`)),
  );
  const score = ({ cells }: Row): number => {
    const filled = cells.filter(Boolean).length;
    if (filled < 2 || !cells.some((cell) => /\p{L}/u.test(cell))) return 0;
    // Canvas heads a question's column with its points, so one number makes no student.
    const likeData = cells.map((cell, at) => shapes.has(`${at} ${shapeOf(cell)}`));
    const headsIds = cells.some(
      (cell, at) => at !== linkColumn && !likeData[at] && matches(ID_HEADING, cell),
    );
    const isNamed = cells.some((cell, at) => !likeData[at] && isAmong(cell, named));
    if (!isNamed && likeData.filter(Boolean).length * (headsIds ? 2 : 4) >= filled) return 0;
    const headsLinks = cells.some((cell) => matches(PLAIN_LINK_HEADING, cell));
    const hasWord = /\p{L}/u.test(cells[linkColumn] ?? "");
    const isWide = !model || (hasWord && filled * 2 > model.cells.filter(Boolean).length);
    return (isNamed ? 8 : 0) + (headsIds ? 2 : 0) + (headsLinks ? 2 : 0) + (isWide ? 3 : 0);
  };
  const above = model ? all.slice(0, all.indexOf(model)) : all;
  const scores = above.map(score);
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  return best > 0 ? above[scores.indexOf(best)] : undefined;
}
