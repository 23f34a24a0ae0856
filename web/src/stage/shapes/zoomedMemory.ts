// A memory too large to draw: of each row, the neighbours on the path of the line in use, with the
// row's true length. A strip shows where the requests fall in the whole.
import { sum } from "d3";
import type { BlockCell, BlockRow, MemoryView } from "../../client/protocol/index.ts";
import { formatCompact, formatNumber } from "../../ui/format.ts";
import { merge, type Cell, type Figure } from "../figure.ts";
import {
  arrange,
  around,
  bottom,
  centre,
  clamp,
  cutLeft,
  cutTop,
  inset,
  rect,
  type Rect,
} from "../layout/geometry.ts";
import { SMALL, textWidth } from "../layout/text.ts";
import { AISLE, blockCell, regionName, treeEdges } from "./blocks.ts";
import { label } from "./label.ts";
import { heatStrip } from "./slots.ts";

const NEIGHBOURS = 8;

interface Columns {
  readonly name: Rect;
  readonly field: Rect;
  readonly total: Rect;
}

function columnsOf(box: Rect): Columns {
  const roomy = box.width > 520;
  const [name, rest] = cutLeft(box, 64);
  const [field, total] = cutLeft(rest, rest.width - (roomy ? 94 : 42));
  return { name: cutLeft(name, name.width - AISLE - 1)[0], field, total: cutLeft(total, 4)[1] };
}

/** `spread` is the share of the field that a full row takes; the tree narrows towards its top. */
function rowCells(row: BlockRow, field: Rect, spread: number): Cell[] {
  const isTree = row.part === "node";
  const widthOnPath = ({ label: name }: BlockCell): number =>
    Math.min(field.width * 0.45, textWidth(`${name} 0000`, SMALL, "mono") + 21);
  const used = row.cells.find(({ onPath }) => onPath);
  const reserved = used ? widthOnPath(used) : 0;
  const each = Math.max(6, field.width * spread - reserved) / (NEIGHBOURS - (used ? 1 : 0));
  const widthOf = (block: BlockCell): number => (block === used ? Math.max(reserved, each) : each);
  const width = Math.min(field.width, sum(row.cells, widthOf));
  const box = around(centre(field), { width, height: field.height });
  return arrange(box, "across", 3, row.cells, (block) => ({ min: widthOf(block) })).map(
    ([block, at]) => {
      // Slim neighbours let the path through the tree stand out.
      const slim = isTree && block !== used && at.height < 18;
      const cell = blockCell(row, block, slim ? inset(at, 0, at.height * 0.24) : at);
      // Long names side by side would run together.
      const crowded = block !== used && textWidth(block.label, SMALL, "mono") + 10 > at.width;
      return crowded ? { ...cell, label: "" } : cell;
    },
  );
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
        label(line(name), ["Requests"]),
        label(line(total), [`all ${memory.size}`, memory.size], { align: "end" }),
      ],
    },
  ]);
}

/** Names and totals. Rows thinner than their text are named in turns. */
function captions(rows: readonly [BlockRow, Rect][]): Figure[] {
  let takenTo = -Infinity;
  return rows.flatMap(([row, box], index) => {
    const { name, total } = columnsOf(around(centre(box), { ...box, height: SMALL }));
    const crowded = box.height < SMALL && rows[index + 1]?.[0].part !== row.part;
    if (name.y < takenTo || crowded) return [];
    takenTo = bottom(name);
    const wordings = [row.label, row.label.split(" ")[0] ?? ""];
    const { panels = [], labels = [] } = regionName(row, wordings, name);
    const totals = [
      `of ${formatNumber(row.total)}`,
      formatNumber(row.total),
      formatCompact(row.total),
    ];
    return {
      panels: rows[index - 1]?.[0].part === row.part ? [] : panels,
      labels: [...labels, label(total, totals, { align: "end" })],
    };
  });
}

export function zoomedMemory(memory: MemoryView, box: Rect): Figure {
  const [table, foot] = cutTop(box, box.height - clamp(box.height / 12, 13, 26));
  const pitch = table.height / memory.rows.length;
  const rows = arrange(table, "down", clamp(pitch - 14, 1, 8), memory.rows, ({ part }) =>
    part !== "node" && pitch < 14 ? { min: 13 } : { grow: 1 },
  );
  const levels = memory.rows.filter(({ part }) => part === "node").length;
  const via = { x: columnsOf(table).field.x - AISLE, y: box.y - 2 };
  const cells = rows
    .flatMap(([row, at], depth) =>
      rowCells(row, columnsOf(at).field, depth < levels ? 0.42 + (0.58 * depth) / levels : 1),
    )
    .map((cell) => ({ ...cell, via }));
  const path = memory.rows.flatMap((row) => row.cells.filter(({ onPath }) => onPath));
  return merge([
    overview(memory, foot),
    ...captions(rows),
    { cells, strokes: treeEdges(path, cells) },
  ]);
}
