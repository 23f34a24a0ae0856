// Secure storage. Its steps are about rings and sectors, so memory's own parts give up their room
// until the program uses memory itself.
import type { ShelfItem, StorageView } from "../../../client/protocol/index.ts";
import { merge, type Figure } from "../../figure.ts";
import { cutLeft, cutTop, inset, type Rect } from "../../layout/geometry.ts";
import { shorten, SMALL } from "../../layout/text.ts";
import { label, labelBox } from "../../shapes/label.ts";
import { namePlate, titledPanel } from "../../shapes/panel.ts";
import type { Part, Scene, StageModule } from "../part.ts";
import { HOST, hostPart } from "./host.ts";
import { PORT, portPart } from "./port.ts";
import { partsInMemory, ringsAndBuffers } from "./rings.ts";

const PROBE_HEIGHT = 20;

/** The attacker's probe sits on the link, just before the drive. */
function probe({ place, label: what, value, data }: ShelfItem, box: Rect): Figure {
  const inside = inset(box, 7, 0);
  const name = label(inside, [`Probe reads ${what}${value && ":"}`, "Probe"], {
    tone: "kind",
    kind: "attack",
  });
  const rest = cutLeft(inside, labelBox(name).width + 8)[1];
  const bytes = label(rest, [shorten(value, rest.width, SMALL, "mono")], {
    face: "mono",
    tone: "kind",
    kind: data,
  });
  return {
    panels: [
      {
        place,
        box,
        name: `Probe on the link: ${what} ${value}`.trim(),
        look: "card",
        kind: "attack",
      },
    ],
    labels: [name, bytes],
  };
}

function probed(drive: Part, view: StorageView): Part {
  return {
    ...drive,
    link: { ...drive.link, to: PORT },
    holds: [...(drive.holds ?? []), view.probe.place.part],
    draw: (box) => {
      const [top, rest] = cutTop(box, PROBE_HEIGHT);
      return merge([probe(view.probe, top), drive.draw(cutTop(rest, 3)[1])]);
    },
  };
}

function withRings(memory: Part, view: StorageView, { frame: { stage } }: Scene): Part {
  const heading = { part: memory.id, titles: memory.titles, notes: [stage.controller.protection] };
  return {
    ...memory,
    holds: [...(memory.holds ?? []), ...partsInMemory(view)],
    draw: (box, inlet) => {
      if (!view.showsMemory)
        return titledPanel(heading, box, (inside) => ringsAndBuffers(view, inside));
      const [top, rest] = cutTop(box, box.height * 0.56);
      return merge([memory.draw(top, inlet), ringsAndBuffers(view, cutTop(rest, 3)[1])]);
    },
  };
}

function narrowed(part: Part, titles: readonly string[], min: number): Part {
  return { ...part, share: { min }, draw: (box) => namePlate({ part: part.id, titles }, box) };
}

function adjust(part: Part, view: StorageView, scene: Scene): Part {
  if (part.id === "drive") return probed(part, view);
  if (part.id === "memory") return withRings(part, view, scene);
  if (part.id === "controller") {
    if (view.showsMemory) return part;
    return narrowed(part, ["Memory controller", "Controller", "MC"], view.shield ? 66 : 124);
  }
  const level = scene.frame.stage.caches.findIndex((cache) => cache.part === part.id);
  if (level < 0) return part;
  // The host's software takes the caches' place below the core, and they move on by one.
  const moved = { ...part, ...(level === 0 && { link: { to: HOST } }) };
  const placed = scene.shape === "tall" ? moved : ({ ...moved, zone: "chip" } as const);
  if (view.showsMemory && !view.shield) return { ...placed, share: { min: 60, grow: 0.3 } };
  return narrowed(placed, [part.titles[0] ?? part.id, part.id.toUpperCase()], 30);
}

/** Stands before the caches. */
export const storageHost: StageModule = {
  parts: ({ frame: { stage } }) => (stage.storage ? [hostPart(stage.storage)] : []),
};

export const storage: StageModule = {
  parts: ({ frame: { stage } }) => (stage.storage ? [portPart(stage.storage)] : []),
  adjust: (part, scene) => {
    const view = scene.frame.stage.storage;
    return view ? adjust(part, view, scene) : part;
  },
  // The engine's caches stay up for the drain; the rest stops with the cores.
  unpowered: ({ frame: { stage } }) => {
    if (!stage.storage) return [];
    if (stage.power?.phase === "off") return [HOST, PORT];
    return stage.power?.phase === "draining" ? [HOST] : [];
  },
  decorate: (cell, { frame: { stage } }) => {
    if (cell.place.part !== "sector") return cell;
    const mark = stage.storage?.sectors.find(({ sector }) => sector === cell.place.index);
    if (!mark) return cell;
    const name = cell.name.replace(cell.label ?? "", mark.label);
    return { ...cell, name, label: mark.label, kind: mark.data, tampered: mark.tampered };
  },
};
