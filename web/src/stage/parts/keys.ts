// TME's key table, beside the memory controller.
import type { KeysView, KeyView } from "../../client/protocol/index.ts";
import type { Cell, Figure } from "../figure.ts";
import { cutTop, gridCell, type Rect } from "../layout/geometry.ts";
import { firstFit, SMALL } from "../layout/text.ts";
import { titledPanel } from "../shapes/panel.ts";
import type { StageModule } from "./part.ts";

const ID = "keys";
const TITLES = ["Key table", "Keys"];
const ROW = { least: 14, most: 26 };

function keyCell({ id, mode, start, encrypts }: KeyView, box: Rect): Cell {
  const name = `K${String(id)}`;
  const brief = mode.replace(/ key$/, "");
  const wordings = [`${name} ${brief} ${start}`, `${name} ${brief}`, `${name} ${start}`];
  const label = firstFit(wordings, box.width - 4, SMALL, "mono").trim() || name;
  return {
    place: { part: ID, index: id },
    box,
    name: `${label}: KeyID ${String(id)}, ${mode}`,
    kind: encrypts ? "control" : "plaintext",
    tone: "filled",
    label,
  };
}

function rows({ entries }: KeysView, inside: Rect): Figure {
  const count = entries.length;
  const columns = Math.ceil(count / Math.max(1, Math.floor(inside.height / ROW.least)));
  const [box] = cutTop(inside, Math.ceil(count / columns) * ROW.most);
  const grid = { count, columns, gap: 2 };
  return { cells: entries.map((entry, index) => keyCell(entry, gridCell(box, grid, index))) };
}

export const keys: StageModule = {
  parts: ({ frame: { stage } }) => {
    const view = stage.keys;
    if (!view) return [];
    const notes = view.total > 1 ? [`${String(view.total)} KeyIDs`] : [view.cipher];
    return [
      {
        id: ID,
        zone: "chip",
        titles: TITLES,
        share: { min: 104, grow: 0.3 },
        link: { to: "controller" },
        draw: (box) =>
          titledPanel({ part: ID, titles: TITLES, notes }, box, (inside) => rows(view, inside)),
      },
    ];
  },
  // Memory drawn by page knows each line's key itself.
  decorate: (cell, { frame: { stage } }) => {
    const [first, end] = stage.keys?.plain ?? [0, 0];
    const { part, index } = cell.place;
    const inClear = part === "data" && index !== null && first <= index && index < end;
    return inClear && !stage.vms ? { ...cell, kind: "plaintext" } : cell;
  },
  unpowered: ({ frame: { stage } }) => (stage.keys && stage.power?.phase === "off" ? [ID] : []),
};
