import type { Shelf, ShelfItem } from "../../../client/protocol/index.ts";
import type { Cell, Figure } from "../../figure.ts";
import { bestColumns, gridCell, type Rect } from "../../layout/geometry.ts";
import { titledPanel } from "../../shapes/panel.ts";

const IDEAL = { width: 56, height: 17 };

/** A ring's free entries say where its `ends` are. */
export function itemCells(
  items: readonly ShelfItem[],
  name: string,
  box: Rect,
  columns: number,
  ends: Shelf["ends"] = null,
): Cell[] {
  const grid = { count: items.length, columns, gap: 3 };
  return items.map(({ place, label, value, data, filled }, position) => {
    const marks =
      label === "" ? ["head", "tail"].filter((_, end) => ends?.[end] === place.index) : [];
    const content = [`${label} ${value}`.trim() || "empty", ...marks].join(", ");
    return {
      place,
      box: gridCell(box, grid, position),
      name: `${name} ${String(place.index)}: ${content}`,
      kind: data,
      tone: filled ? "filled" : label === "" && marks.length === 0 ? "empty" : "idle",
      label: marks[0] ?? label,
      value: marks[1] ?? value,
    };
  });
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
    cells: itemCells(shelf.items, titles[0], inside, shelf.items.length, shelf.ends),
  }),
): Figure {
  const { part, items, total, ends } = shelf;
  const some =
    items.length < total ? [`${String(items.length)} of ${total.toLocaleString("en")}`] : [];
  const notes = ends ? [`head ${ends[0]}, tail ${ends[1]}`] : some;
  return titledPanel({ part, titles, notes }, box, body);
}
