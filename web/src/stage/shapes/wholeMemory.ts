// A memory small enough to draw every block. Each block stands above the lines that it protects,
// unless few lines are in use: those then get the room, and the rest are folded away.
import { groups, mean, min, pairs, sort } from "d3";
import type { BlockCell, BlockRow, Place } from "../../client/protocol/index.ts";
import { merge, placeKey, wholePart, type Cell, type Figure, type Panel } from "../figure.ts";
import {
  around,
  arrange,
  bestColumns,
  bottom,
  centre,
  clamp,
  cutLeft,
  gridCell,
  rect,
  right,
  type Rect,
  type Share,
} from "../layout/geometry.ts";
import { AISLE, blockCell, regionName, treeEdges } from "./blocks.ts";
import { label } from "./label.ts";

const GAP = 3;
const NODE_WIDTH = 128;
const MOST_FOLDED = 11;
const TEXT_HEIGHT = 12.5;
const LINES_PER_COLUMN = 16;

interface Detail {
  readonly detailed?: boolean | undefined;
  readonly selection?: Place | null | undefined;
}

/** A horizontal band: the whole tree, the data, or rows of metadata that lie side by side. */
interface Band {
  readonly role: "tree" | "metadata" | "data";
  readonly rows: readonly BlockRow[];
}

function bandsOf(rows: readonly BlockRow[]): Band[] {
  const metadata = rows.filter(({ part }) => part !== "node" && part !== "data");
  const isLeaf = (row: BlockRow): boolean => row.cells.some(({ parent }) => parent !== null);
  const bands: Band[] = [
    { role: "tree", rows: rows.filter(({ part }) => part === "node") },
    { role: "metadata", rows: metadata.filter(isLeaf) },
    ...metadata
      .filter((row) => !isLeaf(row))
      .map((row): Band => ({ role: "metadata", rows: [row] })),
    { role: "data", rows: rows.filter(({ part }) => part === "data") },
  ];
  return bands.filter((band) => band.rows.length > 0);
}

function shareOf({ role, rows }: Band, isFolded: boolean): Share {
  if (role === "tree") return { min: 15 * rows.length, grow: rows.length };
  if (isFolded) return role === "data" ? { min: 30, grow: 1.3 } : { min: 16, grow: 0.6 };
  return role === "data" ? { min: 14, grow: 2.9 } : { min: 14, grow: 0.43 };
}

function metadataCells(rows: readonly BlockRow[], box: Rect): Cell[] {
  const blocks = rows.flatMap((row) => row.cells.map((block) => ({ row, block })));
  const grid = { count: blocks.length, columns: blocks.length, gap: GAP };
  return sort(blocks, ({ block }) => block.parent?.index ?? 0).map(({ row, block }, index) =>
    blockCell(row, block, gridCell(box, grid, index)),
  );
}

/** Lines in groups, one group below each block of the finest metadata. */
function dataCells(row: BlockRow, groupSize: number, box: Rect): Cell[] {
  const count = Math.ceil(row.cells.length / groupSize);
  const groupBox = (group: number): Rect =>
    gridCell(box, { count, columns: count, gap: GAP }, group);
  const { width, height } = groupBox(0);
  const widestWithText = [1, 2, 4, 8].find(
    (columns) => height / Math.ceil(groupSize / columns) >= TEXT_HEIGHT && width / columns >= 36,
  );
  const columns =
    widestWithText ?? bestColumns({ width, height }, groupSize, { width: 1.3, height: 1 });
  const grid = { count: groupSize, columns, gap: 1 };
  return row.cells.map((block, line) =>
    blockCell(row, block, gridCell(groupBox(Math.floor(line / groupSize)), grid, line % groupSize)),
  );
}

/** The lines that are in use, unless they are too many to give each its bytes. */
function linesInUse(
  rows: readonly BlockRow[],
  { detailed, selection }: Detail,
): BlockCell[] | null {
  const isUsed = ({ written, tampered, outdated, onPath, place }: BlockCell): boolean =>
    written ||
    tampered ||
    outdated ||
    onPath ||
    (!!selection && placeKey(selection) === placeKey(place));
  const used = rows.at(-1)?.cells.filter(isUsed) ?? [];
  return detailed || used.length > MOST_FOLDED ? null : used;
}

function foldedData(
  row: BlockRow,
  used: readonly BlockCell[],
  area: Rect,
): Required<Pick<Figure, "cells" | "panels" | "labels">> {
  const count = used.length + 1;
  const columns = Math.min(
    Math.max(count, 2),
    Math.max(2, Math.floor(area.width / (count > 4 ? 96 : 150))),
  );
  const height = Math.min(area.height, 52 * Math.ceil(count / columns));
  const box = around(centre(area), { ...area, height });
  const cellBox = (index: number): Rect => gridCell(box, { count, columns, gap: GAP }, index);
  const others = `${row.total - used.length}${used.length > 0 ? " other" : ""} lines`;
  const rest = cellBox(used.length);
  return {
    cells: used.map((block, index) => blockCell(row, block, cellBox(index))),
    panels: [
      {
        place: wholePart(row.part),
        box: rest,
        name: `${others}. Select to show them all`,
        look: "region",
        isRest: true,
        kind: row.data,
      },
    ],
    labels: [
      label(rest, [`${others}, unused`, others, `+${row.total - used.length}`], {
        align: "middle",
      }),
    ],
  };
}

/** Levels from the bottom up, each node centred over its children. */
function treeCells(
  levels: readonly BlockRow[],
  blocks: readonly BlockCell[],
  leaves: readonly Cell[],
  box: Rect,
): Cell[] {
  const centres = new Map(leaves.map((cell) => [placeKey(cell.place), centre(cell.box).x]));
  const children = new Map(groups(blocks, ({ parent }) => parent && placeKey(parent)));
  const pitch = box.height / levels.length;
  const height = Math.min(clamp(pitch * 0.6, 13, 24), pitch - 1);
  return [...levels].reverse().flatMap((row, level) => {
    const xs = row.cells.map(({ place }) => {
      const below = children.get(placeKey(place)) ?? [];
      const x = mean(below, (child) => centres.get(placeKey(child.place))) ?? centre(box).x;
      centres.set(placeKey(place), x);
      return x;
    });
    const margins = xs.map((x) => 2 * Math.min(x - box.x, box.x + box.width - x));
    const spacings = pairs(xs, (left, next) => (next - left) * 0.9);
    const width = min([NODE_WIDTH, ...spacings, ...margins]) ?? NODE_WIDTH;
    const y = bottom(box) - (level + 1) * pitch + height / 2;
    return row.cells.map((block, index) =>
      blockCell(row, block, around({ x: xs[index] ?? 0, y }, { width, height })),
    );
  });
}

function names({ role, rows }: Band, box: Rect): Figure[] {
  const named = role === "tree" ? rows.slice(0, 1) : rows;
  // Two names share a band that is one row high, so they reach into the space above it.
  const height = Math.max(box.height, named.length > 1 ? 12 * named.length : 0);
  const spared = role === "tree" ? Math.min(10, height / 2) : 0;
  const room = rect(box.x, bottom(box) - height, box.width - AISLE - 1, height - spared);
  return arrange(room, "down", 0, named, () => ({ grow: 1 })).map(([row, nameBox]) => {
    const short = { node: "Tree", data: "Data" }[row.part];
    return regionName(row, [short ?? row.label], nameBox);
  });
}

/** The height that it can use, once its data is folded and if it has no tree. */
export function enoughFor(rows: readonly BlockRow[], detail: Detail): number | undefined {
  const isLow = linesInUse(rows, detail) && rows.every(({ part }) => part !== "node");
  return isLow ? 104 + 36 * (rows.length - 1) : undefined;
}

export function wholeMemory(rows: readonly BlockRow[], box: Rect, detail: Detail): Figure {
  const used = linesInUse(rows, detail);
  const bands = arrange(box, "down", GAP + 1, bandsOf(rows), (band) =>
    shareOf(band, used !== null),
  );
  const gutter = bands.length > 1 ? 64 : 0;
  const blocks = rows.flatMap((row) => row.cells);
  const finest = min(
    rows.filter(({ part }) => part === "mac" || part === "counter"),
    (row) => row.cells[0]?.lines,
  );
  const cellsOf = (role: Band["role"], draw: (band: Band, field: Rect) => Cell[]): Cell[] =>
    bands
      .filter(([band]) => band.role === role)
      .flatMap(([band, bandBox]) => draw(band, cutLeft(bandBox, gutter)[1]));

  const metadata = cellsOf("metadata", (band, field) => metadataCells(band.rows, field));
  const tree = cellsOf("tree", (band, field) => treeCells(band.rows, blocks, metadata, field));
  const [dataRow, dataBox] = [rows.at(-1), cutLeft(bands.at(-1)?.[1] ?? box, gutter)[1]];
  const folded = dataRow && used && foldedData(dataRow, used, dataBox);
  const data =
    folded?.cells ?? (dataRow ? dataCells(dataRow, finest ?? LINES_PER_COLUMN, dataBox) : []);
  // Blocks travel round a tree; without one they go straight down beside their own column.
  const aisleOf = (cell: Cell): number => {
    if (tree.length > 0 || (folded && gutter > 0)) return box.x + gutter - AISLE;
    const { x } = centre(cell.box);
    return (metadata.find((above) => right(above.box) > x) ?? cell).box.x - GAP / 2;
  };
  const cells = [...sort(tree, (cell) => cell.box.y), ...metadata, ...data].map((cell) => ({
    ...cell,
    via: { x: aisleOf(cell), y: box.y - 2 },
  }));
  const rowNames = bands.flatMap(([band, bandBox]) =>
    gutter === 0 ? [] : names(band, cutLeft(bandBox, gutter)[0]),
  );
  // The folded lines stand for the region, in place of its name.
  const isOwn = ({ place }: Panel): boolean => !folded || place.part !== "data";
  const named = rowNames.map((name) => ({ ...name, panels: name.panels?.filter(isOwn) ?? [] }));
  return merge([...named, { ...folded, cells, strokes: treeEdges(blocks, cells) }]);
}
