// What storage keeps in host memory: rings, buffers with their ownership bits, and Pro's cache.
import type { Shelf, StorageView } from "../../../client/protocol/index.ts";
import { merge, type Figure } from "../../figure.ts";
import { arrange, cutTop, gridCell, right, type Rect } from "../../layout/geometry.ts";
import { itemCells, shelfPanel } from "./shelf.ts";

interface Row {
  readonly shelf: Shelf;
  readonly grow: number;
  readonly draw: (box: Rect) => Figure;
}

/** Each buffer above the ownership bits of its blocks. */
function ownedBuffers({ buffers: { items }, owners }: StorageView, box: Rect): Figure {
  const [top, rest] = cutTop(box, box.height / 2 - 1);
  const bits = cutTop(rest, 2)[1];
  const grid = { count: items.length, columns: items.length, gap: 3 };
  return {
    cells: [
      ...itemCells(items, "Buffer", top, items.length),
      ...owners.flatMap((own, n) =>
        itemCells(own, "Ownership bit of block", gridCell(bits, grid, n), own.length),
      ),
    ],
  };
}

/** Events also set out from the ring as a whole, so the bus must reach its edge. */
function wired(row: Row): Row {
  const draw = (box: Rect): Figure => {
    const points = [{ x: right(box) - 6, y: box.y }];
    return merge([
      row.draw(box),
      { wires: [{ from: "memory", to: row.shelf.part, points, look: "trace" }] },
    ]);
  };
  return { ...row, draw };
}

function rows(view: StorageView): Row[] {
  const row = (shelf: Shelf, ...titles: [string, ...string[]]): Row => ({
    shelf,
    grow: 1,
    draw: (box) => shelfPanel(shelf, titles, box),
  });
  const owned = ["Buffers, and their ownership bits", "Buffers and bits", "Buffers"] as const;
  const cache = view.shield?.memoryCache;
  return [
    wired(row(view.submissions, "Submission ring", "Commands")),
    row(view.completions, "Completion ring", "Done"),
    view.owners.length === 0
      ? row(view.buffers, "Buffers")
      : {
          shelf: view.buffers,
          grow: 1.45,
          draw: (box) =>
            shelfPanel(view.buffers, owned, box, (inside) => ownedBuffers(view, inside)),
        },
    ...(cache ? [row(cache, "CMAC cache in memory", "CMAC cache")] : []),
  ];
}

export function partsInMemory(view: StorageView): string[] {
  return [...rows(view).map(({ shelf }) => shelf.part), "owner-bit"];
}

/** One above another if they fit so, or else in two lines, or else in one. */
function linesOf(all: Row[], height: number): Row[][] {
  if (height >= 40 * all.length) return all.map((row) => [row]);
  return height >= 64 ? [all.slice(0, 2), all.slice(2)] : [all];
}

export function ringsAndBuffers(view: StorageView, box: Rect): Figure {
  const lines = linesOf(rows(view), box.height);
  const placed = arrange(box, "down", 4, lines, ([first]) => ({ grow: first?.grow ?? 1 }));
  return merge(
    placed.flatMap(([line, at]) =>
      arrange(at, "across", 4, line, () => ({ grow: 1 })).map(([row, to]) => row.draw(to)),
    ),
  );
}
