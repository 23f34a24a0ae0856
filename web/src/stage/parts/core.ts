import { range } from "d3";
import type { CoresView } from "../../client/protocol/index.ts";
import type { Cell, Figure } from "../figure.ts";
import { gridCell, type Rect } from "../layout/geometry.ts";
import { namePlate, titledPanel } from "../shapes/panel.ts";
import type { StageModule } from "./part.ts";

/** A square for each core. The one that made the latest access is filled. */
function squares({ count, current }: CoresView, box: Rect): Figure {
  const rows = Math.max(1, Math.round(Math.sqrt((count * box.height) / box.width)));
  const columns = Math.ceil(count / rows);
  const square = (index: number): Cell => ({
    place: { part: "core", index },
    box: gridCell(box, { count, columns, gap: 2 }, index),
    name: `Core ${String(index)}${index === current ? ", at work" : ""}`,
    kind: "plaintext",
    tone: index === current ? "filled" : "idle",
    label: String(index),
  });
  return { cells: range(count).map(square) };
}

export const core: StageModule = {
  parts: ({ frame }) => {
    const { cores } = frame.stage;
    const titles = cores.count > 1 ? [`${String(cores.count)} cores`, "Cores"] : ["Core"];
    const heading = { part: "core", titles };
    return [
      {
        id: "core",
        zone: "compute",
        titles,
        share: cores.count > 1 ? { min: 54, grow: 0.4 } : { min: 40, grow: 0.15 },
        draw: (box) =>
          cores.count > 1 && box.height >= 34
            ? titledPanel(heading, box, (inside) => squares(cores, inside))
            : namePlate(heading, box),
      },
    ];
  },
};
