// What a sheet says of each row besides its id and link: who sent it, and when.
import { inputError } from "../problem.ts";
import type { Table } from "./columns.ts";
import { DATE_ORDERS, type DateOrder, readDate } from "./dates.ts";
import { findHandIn } from "./handin.ts";
import { matches } from "./header.ts";
import { mailboxOf } from "./ids.ts";
import { brief } from "./rules.ts";
import { cellOf, type Row } from "./sheet.ts";

const SIGN_IN =
  /^(sis[ _])?(user ?name|login([ _]id)?|e-?mail([ -]address)?)$|^sis[ _](user )?id$/i;
const ATTEMPT = /^(attempt|submission|try|versuch|tentative|intento)[ _]?(#|no\.?|number)?$/i;
const HANDED_IN = /submi|complet|finish|time ?stamp|modified|received|^end/i;
const A_TIME = /^(.*[ _])?(date|time|timestamp|submitted|completed)([ _](at|on|\(.*\)))?$/i;
const TIME_WORD = /time|date|modified|created/i;
const UNIX_TIME = /^\d{10}(\d{3})?$/;
const OTHER_TIME = /due|deadline|birth|grade|marked|taken|spent|duration|enrol|access/i;

const attemptIn = (cell: string): number | null => numberIn(cell.replace(/^[\p{L} #]+/u, ""));

/** One way to put rows in order. Each measure decides where those before it cannot. */
export type Ordering = readonly ((row: Row) => number | null)[];

const numberIn = (cell: string): number | null =>
  /^\d+([.,]\d+)?$/.test(cell) ? Number(cell.replace(",", ".")) : null;

export class History {
  /** Two while the dates read both day first and month first. */
  readonly orderings: readonly Ordering[];
  readonly #table: Table;
  readonly #signIns: readonly number[];
  readonly #time: number | undefined;
  readonly #attempt: number | undefined;

  constructor(table: Table, dates?: DateOrder) {
    const { header, rows, columns, idColumn, linkColumn } = table;
    const linked = rows.filter(({ cells }) => cells.some(findHandIn));
    const others = columns.filter((column) => column !== idColumn && column !== linkColumn);
    const headed = (pattern: RegExp, column: number): boolean =>
      matches(pattern, cellOf(header, column));
    const mostly = (column: number, test: (cell: string) => unknown): boolean =>
      linked.filter((row) => test(cellOf(row, column))).length * 2 > linked.length;
    const isDate = (cell: string): boolean =>
      DATE_ORDERS.some((order) => readDate(cell, order) !== null);
    const times = others.filter((column) => !headed(OTHER_TIME, column));
    const dated = times.filter((column) => mostly(column, isDate));
    const time =
      dated.find((column) => headed(HANDED_IN, column)) ??
      dated[0] ??
      times.find((column) => headed(A_TIME, column)) ??
      times.find(
        (column) => mostly(column, (cell) => UNIX_TIME.test(cell)) && headed(TIME_WORD, column),
      );
    const attempt = others.find((column) => headed(ATTEMPT, column) && mostly(column, attemptIn));
    this.#table = table;
    this.#time = time;
    this.#attempt = attempt;
    this.#signIns = others.filter((column) => headed(SIGN_IN, column) || mostly(column, mailboxOf));

    const byAttempt = attempt === undefined ? [] : [(row: Row) => attemptIn(cellOf(row, attempt))];
    if (time === undefined) {
      this.orderings = [byAttempt];
      return;
    }
    const readsAll = (order: DateOrder): boolean =>
      rows.every(
        (row) => readDate(cellOf(row, time), order) !== null || !isDate(cellOf(row, time)),
      );
    const possible = dates ? [dates] : DATE_ORDERS.filter(readsAll);
    // A column of plain numbers holds a spreadsheet's days, or Unix times.
    const read = dated.includes(time) ? readDate : numberIn;
    this.orderings = (possible.length > 0 ? possible : DATE_ORDERS).map((order) => [
      ...byAttempt,
      (row) => read(cellOf(row, time), order),
    ]);
  }

  /** The columns that put rows in order, or "" if only their place in the sheet does. */
  get basis(): string {
    const columns = [this.#attempt, this.#time].filter((column) => column !== undefined);
    return columns.map((column) => `column ${this.#table.nameOf(column)}`).join(" and ");
  }

  /** Whether the sheet may say more about the order of these rows than their place does. */
  mayOrder(rows: readonly Row[]): boolean {
    const { columns, idColumn } = this.#table;
    const digits = (row: Row, column: number): string => {
      const cell = cellOf(row, column);
      return column === idColumn || findHandIn(cell) ? "" : cell.replace(/\D/g, "");
    };
    const differs = (column: number): boolean =>
      new Set(rows.map((row) => digits(row, column))).size > 1;
    return this.basis !== "" || columns.some(differs);
  }

  /** The account that sent the row, or "" if the sheet does not say. */
  signInOf(row: Row): string {
    const cells = this.#signIns.map((column) => cellOf(row, column).toLowerCase());
    return [...new Set(cells)].filter(Boolean).join(" ");
  }

  ambiguity(id: string, rows: readonly Row[]): Error {
    const dates = rows.map((row) => `\`${cellOf(row, this.#time ?? 0)}\` on line ${row.line}`);
    return inputError(
      `The mark of \`${brief(id)}\` depends on whether the day or the month comes first in ${dates.join(" and ")}.`,
      "Say how dates are written (--dates): day-first or month-first.",
    );
  }
}
