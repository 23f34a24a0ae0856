import type { Shelf, ShelfItem } from "../../../client/protocol/index.ts";
import type { Cell, Figure } from "../../figure.ts";
import { bestColumns, gridCell, type Rect } from "../../layout/geometry.ts";
import { titledPanel } from "../../shapes/panel.ts";

const IDEAL = { width: 56, height: 17 };

export function itemCells(
  items: readonly ShelfItem[],
  name: string,
  box: Rect,
  columns: number,
): Cell[] {
  const grid = { count: items.length, columns, gap: 3 };
  return items.map(({ place, label, value, data, filled }, position) => ({
    place,
    box: gridCell(box, grid, position),
    name: `${name} ${String(place.index)}: ${`${label} ${value}`.trim() || "empty"}`,
    kind: data,
    tone: filled ? "filled" : label === "" ? "empty" : "idle",
    label,
    value,
  }));
}

export function shelfCells({ items }: Shelf, name: string, box: Rect): Cell[] {
  return itemCells(items, name, box, bestColumns(box, items.length, IDEAL));
}

/** A titled box of numbered places. `titles` are its name and ever shorter forms of it. */
export function shelfPanel(
  shelf: Shelf,
  titles: readonly [string, ...string[]],
  box: Rect,
  body = (inside: Rect): Figure => ({
    cells: itemCells(shelf.items, titles[0], inside, shelf.items.length),
  }),
): Figure {
  const { part, items, total } = shelf;
  const notes =
    items.length < total ? [`${String(items.length)} of ${total.toLocaleString("en")}`] : [];
  return titledPanel({ part, titles, notes }, box, body);
}
