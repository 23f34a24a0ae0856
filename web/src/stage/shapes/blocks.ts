// What the two drawings of memory share: a block, a row's name, and the edges of the tree.
import { linkVertical } from "d3";
import type { BlockCell, BlockRow } from "../../client/protocol/index.ts";
import { placeKey, wholePart, type Cell, type Figure, type Stroke } from "../figure.ts";
import { bottom, centre, inset, type Rect } from "../layout/geometry.ts";
import { label } from "./label.ts";

export function blockCell(row: BlockRow, block: BlockCell, box: Rect): Cell {
  const { place, value, written, tampered, outdated, onPath } = block;
  const changed = written || tampered;
  const isData = row.part === "data";
  return {
    place,
    box,
    name: `${row.label}, ${block.label}: ${value}`,
    kind: row.data,
    tone: changed ? "filled" : "idle",
    label: block.label,
    // A field of untouched lines reads better as addresses than as noise.
    value: isData && !changed ? "" : value,
    prefer: (isData || row.part === "counter") && changed ? "value" : "label",
    round: row.part === "node",
    tampered,
    outdated,
    onPath,
  };
}

/** The name of a region of memory, which also stands for the region as a whole. */
export function regionName(row: BlockRow, wordings: readonly string[], box: Rect): Figure {
  const name = wordings[0] ?? row.label;
  return {
    panels: [{ place: wholePart(row.part), box, name, look: "region", kind: row.data }],
    labels: [label(inset(box, 2, 0), wordings, { tone: "kind", kind: row.data })],
  };
}

const curve = linkVertical();

/** A curve from each drawn block up to its parent. */
export function treeEdges(blocks: readonly BlockCell[], cells: readonly Cell[]): Stroke[] {
  const boxes = new Map(cells.map((cell) => [placeKey(cell.place), cell.box]));
  return blocks.flatMap((block): Stroke[] => {
    const child = boxes.get(placeKey(block.place));
    const parent = block.parent && boxes.get(placeKey(block.parent));
    if (!child || !parent) return [];
    const path = curve({
      source: [centre(child).x, child.y],
      target: [centre(parent).x, bottom(parent)],
    });
    return [
      { path: path ?? "", look: "edge", kind: "tree", strong: block.onPath, proves: block.place },
    ];
  });
}
