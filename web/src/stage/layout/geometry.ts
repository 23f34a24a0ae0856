// Rectangles in stage units. One unit is a pixel on a small stage, and grows with the stage.
import { range, sum } from "d3";

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rect extends Point, Size {}

/** A claim on a length: `min` units, and a share of what is left in proportion to `grow`. */
export interface Share {
  readonly min?: number;
  readonly grow?: number;
}

export function rect(x: number, y: number, width: number, height: number): Rect {
  return { x, y, width: Math.max(0, width), height: Math.max(0, height) };
}

export const right = (box: Rect): number => box.x + box.width;
export const bottom = (box: Rect): number => box.y + box.height;

export function centre(box: Rect): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export function around(point: Point, { width, height }: Size): Rect {
  return rect(point.x - width / 2, point.y - height / 2, width, height);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** Shrinks a box, or grows it by a negative amount. It never turns inside out. */
export function inset(box: Rect, x: number, y = x): Rect {
  return around(centre(box), {
    width: Math.max(0, box.width - 2 * x),
    height: Math.max(0, box.height - 2 * y),
  });
}

export function cutTop(box: Rect, height: number): [Rect, Rect] {
  const cut = Math.min(height, box.height);
  return [
    rect(box.x, box.y, box.width, cut),
    rect(box.x, box.y + cut, box.width, box.height - cut),
  ];
}

export function cutLeft(box: Rect, width: number): [Rect, Rect] {
  const cut = Math.min(width, box.width);
  return [
    rect(box.x, box.y, cut, box.height),
    rect(box.x + cut, box.y, box.width - cut, box.height),
  ];
}

export function overlapArea(a: Rect, b: Rect): number {
  const width = Math.min(right(a), right(b)) - Math.max(a.x, b.x);
  const height = Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y);
  return width > 0 && height > 0 ? width * height : 0;
}

/** The distance between the nearest edges; 0 when the boxes touch. */
export function distance(a: Rect, b: Rect): number {
  return Math.hypot(
    Math.max(0, a.x - right(b), b.x - right(a)),
    Math.max(0, a.y - bottom(b), b.y - bottom(a)),
  );
}

/** Lays items side by side, or one above the other. Minimums that do not fit shrink together. */
export function arrange<Item>(
  box: Rect,
  direction: "across" | "down",
  gap: number,
  items: readonly Item[],
  shareOf: (item: Item) => Share,
): [Item, Rect][] {
  const length = direction === "across" ? box.width : box.height;
  const space = Math.min(gap, length / (2 * items.length));
  const room = length - space * (items.length - 1);
  const needed = sum(items, (item) => shareOf(item).min ?? 0);
  const growth = sum(items, (item) => shareOf(item).grow ?? 0);
  let offset = 0;
  return items.map((item) => {
    const { min = 0, grow = 0 } = shareOf(item);
    const extent =
      needed > room || growth === 0
        ? (min * room) / needed
        : min + ((room - needed) * grow) / growth;
    const start = offset;
    offset += extent + space;
    return direction === "across"
      ? [item, rect(box.x + start, box.y, extent, box.height)]
      : [item, rect(box.x, box.y + start, box.width, extent)];
  });
}

/** The box of item `index` of `count`, filled row by row. */
export function gridCell(
  box: Rect,
  { count, columns, gap }: { count: number; columns: number; gap: number },
  index: number,
): Rect {
  const rows = Math.ceil(count / columns);
  const space = Math.min(gap, box.width / columns / 4, box.height / rows / 4);
  const across = (box.width + space) / columns;
  const down = (box.height + space) / rows;
  return rect(
    box.x + (index % columns) * across,
    box.y + Math.floor(index / columns) * down,
    across - space,
    down - space,
  );
}

/** The number of columns that makes `count` cells as large as can be, shaped like `ideal`. */
export function bestColumns(box: Size, count: number, ideal: Size): number {
  const fit = (columns: number): number =>
    Math.min(
      box.width / columns / ideal.width,
      box.height / Math.ceil(count / columns) / ideal.height,
    ) * (count % columns === 0 ? 1 : 0.7);
  return range(1, count + 1).reduce((best, next) => (fit(next) > fit(best) ? next : best), 1);
}

export function union(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return rect(x, y, Math.max(right(a), right(b)) - x, Math.max(bottom(a), bottom(b)) - y);
}
