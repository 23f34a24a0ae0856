import type { MemoryView } from "../../client/protocol/index.ts";
import { merge, type Figure } from "../figure.ts";
import { cutLeft, cutTop, right, type Point, type Rect } from "../layout/geometry.ts";
import { shorten, TITLE } from "../layout/text.ts";
import { label, labelBox } from "../shapes/label.ts";
import { titledPanel } from "../shapes/panel.ts";
import { enoughFor, wholeMemory } from "../shapes/wholeMemory.ts";
import { zoomedMemory } from "../shapes/zoomedMemory.ts";
import type { Scene, StageModule } from "./part.ts";

/** The bytes of the line in use, which its own cell is often too small to show. */
function lineInUse({ rows }: MemoryView, box: Rect): Figure {
  const row = rows.find(({ part }) => part === "data");
  const line = row?.cells.find(({ onPath }) => onPath);
  if (!row || !line || line.value === "") return {};
  const text = shorten(line.value, Math.min(box.width, 130), TITLE, "mono");
  const style = { align: "end", face: "mono", size: TITLE, tone: "kind", kind: row.data } as const;
  const value = label(box, [text], style);
  const [before] = cutLeft(box, box.width - labelBox(value).width - 6);
  const name = label(before, [`${line.label} holds`, line.label], { align: "end" });
  return name.text === "" ? {} : { labels: [name, value] };
}

function blocks(view: MemoryView, inside: Rect, scene: Scene): Figure {
  // Blocks travel in the lane below the title.
  const [, box] = cutTop(inside, inside.height > 150 ? 3 : 0);
  return view.whole ? wholeMemory(view.rows, box, scene) : zoomedMemory(view, box);
}

/** The side of the box that the bus leaves free: the right one, if it is wide enough. */
function clearOf(bus: Point | undefined, box: Rect): Rect {
  if (!bus || bus.x < box.x || bus.x > right(box)) return box;
  const [before] = cutLeft(box, bus.x - box.x - 12);
  const [, after] = cutLeft(box, bus.x - box.x + 8);
  return after.width >= Math.min(150, before.width) ? after : before;
}

export const memory: StageModule = {
  parts: (scene) => {
    const view = scene.frame.stage.memory;
    const heading = { part: "memory", titles: [view.label, "Memory"], notes: [view.size] };
    return [
      {
        id: heading.part,
        zone: "off-chip",
        titles: heading.titles,
        share: { min: 200, grow: 3 },
        enough: view.whole ? enoughFor(view.rows, scene) : undefined,
        link: { to: "controller", names: ["Memory bus", "Bus"] },
        holds: ["data", "counter", "mac", "node", "parity", "shadow", "stored-root"],
        draw: (box, inlet) =>
          titledPanel(heading, box, (inside, besideTitle) =>
            merge([blocks(view, inside, scene), lineInUse(view, clearOf(inlet, besideTitle))]),
          ),
      },
    ];
  },
};
