import type { DataKind } from "../../client/protocol/index.ts";
import { merge, type Figure } from "../figure.ts";
import { inset, rect, right, type Rect } from "../layout/geometry.ts";
import { SMALL, textWidth } from "../layout/text.ts";
import { label } from "./label.ts";

const COUNT_WIDTH = 20;

interface Item {
  readonly label: string;
  readonly data: DataKind;
}

/** Blocks that a part has in hand, at the right of the box: the latest, and a count of the rest. */
export function tray(title: string, items: readonly Item[], box: Rect): Figure {
  const figures: Figure[] = [];
  let edge = right(box);
  for (const { label: name, data: kind } of [...items].reverse()) {
    const width = textWidth(name, SMALL, "mono") + 8;
    const isLast = figures.length === items.length - 1;
    if (edge - width < box.x + (isLast ? 0 : COUNT_WIDTH)) break;
    const chip = inset(rect(edge - width, box.y, width, box.height), 0, (box.height - 15) / 2);
    const path = `M${[chip.x, chip.y].join()}h${String(width)}v${String(chip.height)}H${String(chip.x)}Z`;
    figures.push({
      strokes: [{ path, look: "area", kind }],
      labels: [label(chip, [name], { align: "middle", face: "mono", tone: "kind", kind })],
    });
    edge -= width + 4;
  }
  const rest = rect(box.x, box.y, edge - box.x - 2, box.height);
  const hidden = `+${String(items.length - figures.length)}`;
  const wordings = figures.length < items.length ? [`${title} ${hidden}`, hidden] : [title];
  const heading = figures.length > 0 ? [label(rest, wordings, { align: "end" })] : [];
  return merge([...figures, { labels: heading }]);
}
