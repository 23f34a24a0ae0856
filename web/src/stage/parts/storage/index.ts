// Secure storage. Its steps are about rings and sectors, so memory's own parts give up their room
// until the program uses memory itself.
import type { ShelfItem, StorageView } from "../../../client/protocol/index.ts";
import { merge, wholePart, type Figure } from "../../figure.ts";
import { cutLeft, cutTop, inset, rect, type Rect, type Share } from "../../layout/geometry.ts";
import { shorten, SMALL } from "../../layout/text.ts";
import { label, labelBox } from "../../shapes/label.ts";
import { titledPanel } from "../../shapes/panel.ts";
import type { Part, Scene, StageModule } from "../part.ts";
import { HOST, hostPart } from "./host.ts";
import { PORT, portPart } from "./port.ts";
import { partsInMemory, ringsAndBuffers } from "./rings.ts";

const PROBE_HEIGHT = 18;
const LINE_HEIGHT = 15;
const NARROWED_HEIGHT = 88;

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
      if (box.height < 5 * PROBE_HEIGHT) return drive.draw(box);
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

/** Only a name, a word to a line, above the middle through which blocks pass. */
function narrowed(part: Part, words: readonly string[], share: Share): Part {
  const draw = (box: Rect): Figure => {
    const height = Math.min(LINE_HEIGHT, box.height / words.length);
    const top = box.y + Math.min(8, (box.height - height * words.length) / 2);
    const line = (n: number): Rect => rect(box.x, top + n * height, box.width, height);
    return {
      panels: [{ place: wholePart(part.id), box, name: part.titles[0] ?? part.id, look: "card" }],
      labels: words.map((word, n) => label(line(n), [word], { tone: "title", align: "middle" })),
    };
  };
  return { ...part, share, draw };
}

function adjust(part: Part, view: StorageView, scene: Scene): Part {
  if (part.id === "drive") return probed(part, view);
  if (part.id === "memory") return withRings(part, view, scene);
  if (part.id === "controller") {
    if (view.showsMemory) return part;
    return narrowed(
      { ...part, height: NARROWED_HEIGHT },
      ["Memory", "controller"],
      view.shield ? { min: 70 } : { min: 110, grow: 1.4 },
    );
  }
  const level = scene.frame.stage.caches.findIndex((cache) => cache.part === part.id);
  if (level < 0) return part;
  // The host's software takes the caches' place below the core, and they move on by one.
  const moved = { ...part, ...(level === 0 && { link: { to: HOST } }) };
  const placed = scene.shape === "tall" ? moved : ({ ...moved, zone: "chip" } as const);
  if (view.showsMemory && !view.shield) return { ...placed, share: { min: 60, grow: 0.3 } };
  return narrowed(placed, [part.id.toUpperCase()], { min: 30 });
}

/** On the smallest stages not everything fits. What is left out falls back to the part around it. */
function pruned(part: Part): Part {
  const hasRoom = ({ box }: { box: Rect }): boolean => box.width >= 1 && box.height >= 1;
  const draw: Part["draw"] = (box, inlet) => {
    const figure = part.draw(box, inlet);
    const { panels, cells, heat } = merge([figure]);
    return {
      ...figure,
      panels: panels.filter(hasRoom),
      cells: cells.filter(hasRoom),
      heat: heat.filter(hasRoom),
    };
  };
  return { ...part, draw };
}

/** Nothing, too, when requests go straight to the drive. */
function viewOf({ frame: { stage } }: Scene): StorageView | null {
  return stage.drive?.alone ? null : stage.storage;
}

function partOf(make: (view: StorageView) => Part): (scene: Scene) => Part[] {
  return (scene) => {
    const view = viewOf(scene);
    return view ? [make(view)] : [];
  };
}

/** Stands before the caches. */
export const storageHost: StageModule = { parts: partOf(hostPart) };

export const storage: StageModule = {
  parts: partOf(portPart),
  adjust: (part, scene) => {
    const view = viewOf(scene);
    return view ? pruned(adjust(part, view, scene)) : part;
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
