// The table of owners: whose each page is, and at what address. It stands where it lies.
import type { OwnersView, OwnerView } from "../../client/protocol/index.ts";
import type { Cell, Figure } from "../figure.ts";
import { cutTop, gridCell, type Rect } from "../layout/geometry.ts";
import { firstFit, SMALL } from "../layout/text.ts";
import { titledPanel } from "../shapes/panel.ts";
import type { StageModule } from "./part.ts";

const ID = "owners";
const ROW = { least: 15, most: 36 };

function entryCell(entry: OwnerView, box: Rect): Cell {
  const { place, page, owner, address, validated, tampered, onPath } = entry;
  const fit = (wordings: string[]): string => firstFit(wordings, box.width - 4, SMALL, "mono");
  const whose = address === null ? [owner] : [`${owner}'s ${address}`, address];
  const heading =
    address !== null && !validated
      ? [`${page}, not validated`, `${page}?`]
      : [`page ${page}`, page];
  const state = address === null ? "" : `, at ${address}, ${validated ? "" : "not "}validated`;
  const words =
    box.height >= 25
      ? { label: fit(heading), value: fit(whose) }
      : { value: fit([...whose.map((text) => `${heading.at(-1)}: ${text}`), page]) };
  return {
    ...{ place, box, tampered, onPath, ...words },
    name: `Page ${page} belongs to ${owner}${state}, shown as ${Object.values(words).join(" ")}`,
    kind: "control",
    tone: address === null ? "idle" : "filled",
    prefer: "value",
  };
}

function table({ entries }: OwnersView, inside: Rect): Figure {
  const columns = inside.height >= entries.length * ROW.least ? 1 : 2;
  const [box] = cutTop(inside, Math.ceil(entries.length / columns) * ROW.most);
  const grid = { count: entries.length, columns, gap: 2 };
  return { cells: entries.map((entry, row) => entryCell(entry, gridCell(box, grid, row))) };
}

export const owners: StageModule = {
  parts: ({ frame: { stage } }) => {
    const view = stage.vms?.owners;
    if (!view) return [];
    const titles = [view.title, "Owners"];
    return [
      {
        id: ID,
        zone: view.outside ? "off-chip" : "chip",
        titles,
        share: { min: view.outside ? 150 : 120, grow: 0.4 },
        height: 62,
        holds: ["reverse-map"],
        draw: (box) => titledPanel({ part: ID, titles }, box, (inside) => table(view, inside)),
      },
    ];
  },
};
