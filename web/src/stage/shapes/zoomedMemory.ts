// A memory too large to draw: of each row, the neighbours on the path of the line in use. Each
// row fans out from its parent, and a strip shows where the requests fall in the whole.
import { format } from "d3";
import type { BlockRow, MemoryView } from "../../client/protocol/index.ts";
import { merge, placeKey, type Cell, type Figure, type Stroke } from "../figure.ts";
import {
  arrange,
  around,
  bottom,
  centre,
  clamp,
  cutLeft,
  cutTop,
  gridCell,
  rect,
  right,
  type Rect,
} from "../layout/geometry.ts";
import { blockCell, regionName } from "./blocks.ts";
import { label } from "./label.ts";
import { heatStrip } from "./slots.ts";

const NEIGHBOURS = 8;
const exact = format(",");
const rounded = format(".3~s");

interface Columns {
  readonly name: Rect;
  readonly field: Rect;
  readonly total: Rect;
}

function columnsOf(box: Rect): Columns {
  const roomy = box.width > 520;
  const [name, rest] = cutLeft(box, roomy ? 78 : 58);
  const [field, total] = cutLeft(rest, rest.width - (roomy ? 86 : 42));
  return { name, field, total: cutLeft(total, 4)[1] };
}

function rowCells(row: BlockRow, field: Rect): Cell[] {
  const count = row.cells.length;
  const width = (field.width * count) / Math.max(count, NEIGHBOURS);
  const box = around(centre(field), { width, height: field.height });
  return row.cells.map((block, index) =>
    blockCell(row, block, gridCell(box, { count, columns: count, gap: 3 }, index)),
  );
}

function fan(from: Rect, first: Rect, last: Rect): string {
  const corners = [
    [from.x + 4, bottom(from)],
    [right(from) - 4, bottom(from)],
    [right(last), last.y],
    [right(last), bottom(last)],
    [first.x, bottom(first)],
    [first.x, first.y],
  ];
  return `M${corners.join("L")}Z`;
}

/** The wedge from a row's parent to the row, when the parent is in the row just above. */
function wedge(row: BlockRow, cells: readonly Cell[], above: readonly Cell[]): Stroke[] {
  const parent = row.cells.find(({ onPath }) => onPath)?.parent;
  const from = parent && above.find(({ place }) => placeKey(place) === placeKey(parent));
  const [first, last] = [cells[0], cells.at(-1)];
  if (!from || !first || !last) return [];
  return [{ path: fan(from.box, first.box, last.box), look: "area", kind: "tree" }];
}

function overview(memory: MemoryView, box: Rect): Figure {
  const { name, field, total } = columnsOf(box);
  const kind = memory.rows.at(-1)?.data ?? "ciphertext";
  const [, strip] = cutTop(field, 4);
  const x = field.x + clamp(memory.focus, 0, 1) * field.width;
  const pointer = `M${String(x)},${String(strip.y + 1)}l-4,-5h8Z`;
  const line = (column: Rect): Rect => rect(column.x, strip.y - 2, column.width, strip.height + 4);
  return merge([
    heatStrip(memory.heat, kind, strip),
    {
      strokes: [{ path: pointer, look: "area", kind, strong: true }],
      labels: [
        label(cutLeft(line(name), 2)[1], ["Requests"]),
        label(line(total), [`all ${memory.size}`, memory.size], { align: "end" }),
      ],
    },
  ]);
}

export function zoomedMemory(memory: MemoryView, box: Rect): Figure {
  const [table, foot] = cutTop(box, box.height - clamp(box.height / 12, 13, 26));
  const gap = clamp(table.height / memory.rows.length - 13.5, 1, 8);
  const figures: Figure[] = [overview(memory, foot)];
  const named = new Set<string>();
  let above: Cell[] = [];
  let labelledTo = -Infinity;
  for (const [row, rowBox] of arrange(table, "down", gap, memory.rows, () => ({ grow: 1 }))) {
    const { name, field, total } = columnsOf(rowBox);
    const cells = rowCells(row, field);
    figures.push({ cells, strokes: wedge(row, cells, above) });
    above = cells;

    // Rows thinner than their text are named in turns.
    const line = (column: Rect): Rect => around(centre(column), { ...column, height: 11 });
    if (line(name).y < labelledTo) continue;
    labelledTo = bottom(line(name));
    const wordings = [row.label, row.label.replace(/^Tree l/, "L"), row.label.split(" ")[0] ?? ""];
    const { panels = [], labels = [] } = regionName(row, wordings, line(name));
    const totals = [`of ${exact(row.total)}`, exact(row.total), rounded(row.total)];
    figures.push({
      panels: named.has(row.part) ? [] : panels,
      labels: [...labels, label(line(total), totals, { align: "end" })],
    });
    named.add(row.part);
  }
  return merge(figures);
}
