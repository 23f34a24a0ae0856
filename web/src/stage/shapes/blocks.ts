// What the two drawings of memory share: a block, a row's name, and the edges of the tree.

import type { BlockCell, BlockRow } from "../../client/protocol/index.ts";
import { placeKey, wholePart, type Cell, type Figure, type Stroke } from "../figure.ts";
import { centre, type Rect } from "../layout/geometry.ts";
import { SMALL, textWidth } from "../layout/text.ts";
import { SQUEEZE } from "./cellText.ts";
import { label } from "./label.ts";

/** How far left of the rows their blocks travel. */
export const AISLE = 8;

export function blockCell(row: BlockRow, block: BlockCell, box: Rect): Cell {
  const { place, value, written, tampered, outdated, onPath } = block;
  const changed = written || tampered;
  const isData = row.part === "data";
  // Untouched blocks stay quiet: no value, and a name only if the row's longest would fit too.
  const quiet = !changed && !onPath;
  const named =
    !quiet || textWidth(row.cells.at(-1)?.label ?? "", SMALL, "mono") * SQUEEZE <= box.width - 4;
  return {
    place,
    box,
    name: `${row.label}, ${block.label}: ${value}`,
    kind: block.clear ? "plaintext" : row.data,
    tone: changed ? "filled" : "idle",
    label: named ? block.label : "",
    value: quiet || (isData && !changed) ? "" : value,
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
    labels: [label(box, wordings, { tone: "kind", kind: row.data })],
  };
}

/** A line from each drawn block up to its parent. */
export function treeEdges(blocks: readonly BlockCell[], cells: readonly Cell[]): Stroke[] {
  const boxes = new Map(cells.map((cell) => [placeKey(cell.place), cell.box]));
  return blocks.flatMap((block): Stroke[] => {
    const child = boxes.get(placeKey(block.place));
    const parent = block.parent && boxes.get(placeKey(block.parent));
    if (!child || !parent) return [];
    const [from, to] = [centre(child), centre(parent)];
    const foot = block.place.part === "node" ? from.y : child.y + 1;
    const path = `M${[from.x, foot].join()}L${[to.x, to.y].join()}`;
    return [{ path, look: "edge", kind: "tree", strong: block.onPath, proves: block.place }];
  });
}
