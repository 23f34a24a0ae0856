// Where the PCIe link enters the chip: a plain port, or D-Shield's interception engine.
import type { ShieldView, StorageView } from "../../../client/protocol/index.ts";
import { merge, type Figure } from "../../figure.ts";
import { arrange, centre, clamp, cutTop, type Rect } from "../../layout/geometry.ts";
import { namePlate, register, titledPanel } from "../../shapes/panel.ts";
import { cachePanel } from "../../shapes/slots.ts";
import { stub, type Unit } from "../controller.ts";
import type { Part } from "../part.ts";
import { shelfPanel } from "./shelf.ts";

export const PORT = "pcie-port";
const ENGINE = "storage-engine";
const ROOT = "storage-root";
/** Each cache's name in a wide box, and in a narrow one. */
const TITLES: Readonly<Partial<Record<string, readonly [string, string]>>> = {
  "cmac-cache": ["CMAC cache", "CMAC"],
  "storage-tree-cache": ["Tree cache", "Tree"],
};
const WIDE = 90;

function units({ table, buffer, caches, root }: ShieldView): [Unit[], Unit[]] {
  const rootHeading = { part: ROOT, titles: ["Storage root", "Root"], kind: "tree" } as const;
  const upper = caches.map((cache): Unit => ({
    id: cache.part,
    share: { min: 74, grow: 1 },
    draw: (box) =>
      cachePanel(
        { ...cache, label: TITLES[cache.part]?.[box.width < WIDE ? 1 : 0] ?? cache.label },
        box,
      ),
  }));
  return [
    [
      {
        id: table.part,
        share: { min: 100, grow: 2 },
        draw: (box) => shelfPanel(table, ["Region table", "Table"], box),
      },
      ...upper,
    ],
    [
      {
        id: buffer.part,
        share: { min: 120, grow: 4 },
        draw: (box) => shelfPanel(buffer, ["Block buffer", "Buffer"], box),
      },
      { id: PORT, share: { min: 1 }, draw: () => ({}) },
      {
        id: ENGINE,
        share: { min: 50, grow: 1 },
        draw: (box) =>
          namePlate({ part: ENGINE, titles: ["AES and hash", "AES, hash", "Cipher"] }, box),
      },
      { id: ROOT, share: { min: 50, grow: 0.8 }, draw: (box) => register(rootHeading, root, box) },
    ],
  ];
}

/** Two rows of units on an inner bus. The link leaves through a lane of its own in the lower. */
function engine(view: ShieldView, box: Rect): Figure {
  const channel = clamp(box.height / 9, 6, 14);
  const [top, rest] = cutTop(box, (box.height - channel) / 2);
  const [spine, base] = cutTop(rest, channel);
  const placed = units(view).flatMap((row, number) =>
    arrange(number === 0 ? top : base, "across", 6, row, (unit) => unit.share),
  );
  const lane = placed.find(([unit]) => unit.id === PORT)?.[1] ?? base;
  const hub = { x: centre(lane).x, y: centre(spine).y };
  const drawn = placed.filter(([unit]) => unit.id !== PORT);
  const wires = drawn.map(([unit, at]) => ({ ...stub(unit.id, at, hub), to: PORT }));
  return { ...merge([...drawn.map(([unit, at]) => unit.draw(at)), { wires }]), hub };
}

export function portPart({ shield, protection }: StorageView): Part {
  const common = { id: PORT, zone: "chip", height: 144, link: { to: "controller" } } as const;
  if (!shield) {
    const titles = ["PCIe port", "PCIe"];
    return {
      ...common,
      titles,
      share: { min: 44, grow: 1 },
      draw: (box) => namePlate({ part: PORT, titles }, box),
    };
  }
  const titles = ["DMA interception engine", "DMA engine"];
  const heading = { part: PORT, titles, notes: [protection], look: "group" } as const;
  return {
    ...common,
    titles,
    share: { min: 280, grow: 4 },
    holds: [
      shield.table.part,
      shield.buffer.part,
      ...shield.caches.map(({ part }) => part),
      ENGINE,
      ROOT,
    ],
    draw: (box) => titledPanel(heading, box, (inside) => engine(shield, inside)),
  };
}
