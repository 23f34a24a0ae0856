// Virtual machines on the chip: who runs on the core, and the page table that adds the KeyID.
import type { AddressView, EntryView, VmsView } from "../../client/protocol/index.ts";
import { merge, wholePart, type Cell, type Figure } from "../figure.ts";
import { arrange, cutLeft, cutTop, gridCell, inset, type Rect } from "../layout/geometry.ts";
import { firstFit, SMALL, textWidth } from "../layout/text.ts";
import { label, labelBox } from "../shapes/label.ts";
import { titledPanel } from "../shapes/panel.ts";
import type { Part, StageModule } from "./part.ts";

const ID = "page-table";
const TITLES = ["Page tables", "Pages"];
const ROWS = 4;
const ADDRESS_HEIGHT = 17;

function actors(view: VmsView, box: Rect): Figure {
  const shortened = (name: string): string => (name === "hypervisor" ? "hyperv." : name);
  const placed = arrange(inset(box, 3), "across", 2, view.actors, ({ name }) => ({
    min: textWidth(shortened(name), SMALL, "mono") + 2,
    grow: 1,
  }));
  const cells = placed.map(([{ place, name, running }, at]): Cell => ({
    place,
    box: at,
    name: [name, shortened(name) !== name && `or ${shortened(name)}`, running && "running"]
      .filter(Boolean)
      .join(", "),
    kind: running ? "plaintext" : "control",
    tone: running ? "filled" : "idle",
    value: firstFit([name], at.width - 2, SMALL, "mono") || shortened(name),
    prefer: "value",
    onPath: running,
  }));
  return { panels: [{ place: wholePart("core"), box, name: "Core", look: "card" }], cells };
}

function entryCell({ place, vm, guest, physical, current }: EntryView, box: Rect): Cell {
  const wordings = [
    `${vm} ${guest} → ${physical}`,
    `${guest}→${physical}`,
    `${guest}→${physical.replace(/^K\d+ /, "")}`,
    physical,
    vm,
  ];
  const value = firstFit(wordings, box.width - 4, SMALL, "mono");
  return {
    place,
    box,
    name: `${value}: page ${guest} of ${vm}`,
    kind: "control",
    tone: current ? "filled" : "idle",
    value,
    prefer: "value",
  };
}

/** The latest address, with the KeyID's bits set off in front of the physical address. */
function address({ guest, keyBits, physical }: AddressView, box: Rect): Figure {
  const style = { face: "mono", tone: "title" } as const;
  const widthOf = (text: string): number => textWidth(text, SMALL, "mono") + 6;
  const bitsWidth = keyBits === "" ? 0 : widthOf(keyBits);
  const room = box.width - bitsWidth - widthOf(physical);
  if (room < 0) return {};
  const from = label(cutLeft(box, room)[0], [`${guest} →`], { face: "mono" });
  const [, fields] = cutLeft(box, Math.min(room, labelBox(from).width + 5));
  const [bits, rest] = cutLeft(fields, bitsWidth);
  const [offset] = cutLeft(rest, widthOf(physical));
  const outline = ({ x, y, width, height }: Rect): string =>
    `M${[x, y].join()}h${String(width)}v${String(height)}H${String(x)}Z`;
  return {
    strokes: [
      { path: outline(bits), look: "area", kind: "ciphertext" },
      { path: outline(offset), look: "area", kind: "control" },
    ],
    labels: [
      from,
      label(bits, [keyBits], { ...style, align: "middle", tone: "kind", kind: "ciphertext" }),
      label(offset, [physical], { ...style, align: "middle" }),
    ],
  };
}

function pageTable(view: VmsView, inside: Rect): Figure {
  const roomy = inside.height >= ADDRESS_HEIGHT + 12 * ROWS;
  const [table, foot] = cutTop(inside, inside.height - (roomy ? ADDRESS_HEIGHT : 0));
  const count = table.height >= 12 * ROWS || view.entries.length > 2 ? ROWS : 2;
  const grid = { count, columns: table.height >= 12 * count ? 1 : 2, gap: 1.5 };
  const cells = view.entries.map((entry, row) => entryCell(entry, gridCell(table, grid, row)));
  return merge([{ cells }, view.address && roomy ? address(view.address, cutTop(foot, 2)[1]) : {}]);
}

function tablePart(view: VmsView): Part {
  return {
    id: ID,
    zone: "compute",
    titles: TITLES,
    share: { min: 90, grow: 1 },
    link: { to: "core" },
    draw: (box) =>
      titledPanel({ part: ID, titles: TITLES }, box, (inside) => pageTable(view, inside)),
  };
}

export const vms: StageModule = {
  parts: ({ frame: { stage } }) => (stage.vms ? [tablePart(stage.vms)] : []),
  adjust: (part, { frame: { stage }, shape }) => {
    const view = stage.vms;
    if (!view) return part;
    if (part.id === "core") {
      const share = { min: 110, grow: 1 };
      return { ...part, share, holds: ["actor"], draw: (box) => actors(view, box) };
    }
    const level = stage.caches.findIndex((cache) => cache.part === part.id);
    if (level < 0) return part;
    const link = level === 0 ? { link: { to: ID } } : {};
    // The page table takes the caches' place below the core, and they move on by one.
    const share = { min: level === stage.caches.length - 1 ? 104 : 36, grow: 0.45 };
    const moved = shape === "tall" ? {} : ({ zone: "chip", height: 144, share } as const);
    return { ...part, ...link, ...moved };
  },
  // A cache tag shows its KeyID above its address where there is no room beside it.
  decorate: (cell) => {
    const [, label, value] = /^(K\d+) (0x\w+)$/.exec(cell.label ?? "") ?? [];
    return label && value ? { ...cell, label, value, prefer: "value" } : cell;
  },
  unpowered: ({ frame: { stage } }) =>
    stage.vms && ["off", "draining"].includes(stage.power?.phase ?? "") ? [ID] : [],
};
