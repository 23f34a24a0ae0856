// Secure storage. Its steps are about rings and sectors, so it and memory take turns with the room.
import type { ShelfItem, StorageView } from "../../../client/protocol/index.ts";
import { merge, wholePart, type Figure } from "../../figure.ts";
import { cutLeft, cutTop, inset, rect, type Rect, type Share } from "../../layout/geometry.ts";
import { shorten, SMALL } from "../../layout/text.ts";
import { label, labelBox } from "../../shapes/label.ts";
import { namePlate, titledPanel } from "../../shapes/panel.ts";
import { DRIVE_PARTS } from "../drive/index.ts";
import type { Part, Scene, StageModule } from "../part.ts";
import { HOST, hostPart } from "./host.ts";
import { PORT, portPart } from "./port.ts";
import { partsInMemory, ringsAndBuffers } from "./rings.ts";
import { type Subject, subjectOf } from "./subject.ts";

const PROBE_HEIGHT = 18;
const LINE_HEIGHT = 15;
/** The height of a row of parts that show only their names. */
const LOW = { wide: 46, flat: 40, tall: 22 };

/** The attacker's probe sits on the link, just before the drive. */
function probe({ place, label: what, value, data }: ShelfItem, box: Rect): Figure {
  const inside = inset(box, 7, 0);
  const name = label(inside, [`Probe last read ${what}${value && ":"}`, "Probe"], {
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

function withRings(memory: Part, view: StorageView, subject: Subject, scene: Scene): Part {
  const { stage } = scene.frame;
  const isAboutDrive =
    subject === "disk" && scene.watched.some((part) => DRIVE_PARTS.includes(part));
  const heading = { part: memory.id, titles: memory.titles, notes: [stage.controller.protection] };
  return {
    ...memory,
    // On a phone the rings make do with one row, so that the drive has room.
    ...(scene.shape === "tall" &&
      subject === "disk" && { height: view.owners.length > 0 ? 76 : 58, share: { grow: 0.6 } }),
    ...(scene.shape !== "tall" && isAboutDrive && { share: { min: 150 } }),
    holds: [...(memory.holds ?? []), ...partsInMemory(view)],
    draw: (box, inlet) => {
      if (subject === "disk")
        return titledPanel(heading, box, (inside) => ringsAndBuffers(view, inside));
      const [top, rest] = cutTop(box, box.height * 0.56);
      return merge([memory.draw(top, inlet), ringsAndBuffers(view, cutTop(rest, 3)[1])]);
    },
  };
}

/** Only a name, a word to a line, above the middle through which blocks pass. */
function narrowed(part: Part, words: readonly string[], share: Share): Part {
  const draw = (box: Rect): Figure => {
    if (box.height < LINE_HEIGHT * words.length)
      return namePlate({ part: part.id, titles: part.titles }, box);
    const top =
      box.y + (box.height > 5 * LINE_HEIGHT ? 8 : (box.height - LINE_HEIGHT * words.length) / 2);
    const line = (n: number): Rect => rect(box.x, top + n * LINE_HEIGHT, box.width, LINE_HEIGHT);
    return {
      panels: [{ place: wholePart(part.id), box, name: part.titles[0] ?? part.id, look: "card" }],
      labels: words.map((word, n) => label(line(n), [word], { tone: "title", align: "middle" })),
    };
  };
  return { ...part, share, draw };
}

/** While the program works in memory, storage keeps only its names. */
function resting(part: Part, { shield }: StorageView, { shape }: Scene): Part {
  if (part.id === "drive") return { ...part, folded: true, link: { ...part.link, to: PORT } };
  if (part.id !== PORT) return part;
  const words = shield ? ["DMA", "engine"] : ["PCIe", "port"];
  return narrowed({ ...part, height: LOW[shape] }, words, { min: 50 });
}

function adjust(part: Part, view: StorageView, subject: Subject, scene: Scene): Part {
  const { frame, shape, watched } = scene;
  if (subject === "memory") return resting(part, view, scene);
  if (part.id === "drive") return probed(part, view);
  if (part.id === "memory") return withRings(part, view, subject, scene);
  const isAlone = subject === "disk";
  const low = { ...part, height: LOW[shape] };
  if (part.id === "controller" && isAlone) {
    return narrowed(
      low,
      ["Memory", "controller"],
      view.shield ? { min: 70 } : { min: 70, grow: 0.5 },
    );
  }
  if (part.id === PORT && !view.shield) return low;
  if (part.id === "vault-box" && isAlone) return { ...part, folded: true };
  // With nothing tall on it, the chip is one low row, and the drive gets its height.
  if (part.id === HOST && isAlone && !view.shield && !frame.stage.power && shape !== "tall") {
    const share = { min: view.tagCache ? 250 : 170, grow: 1 };
    return { ...part, zone: "chip", share, height: view.tagCache ? 62 : LOW[shape] };
  }
  const level = frame.stage.caches.findIndex((cache) => cache.part === part.id);
  if (level < 0) return part;
  // The host's software takes the caches' place below the core, and they move on by one.
  const moved = { ...low, ...(level === 0 && { link: { to: HOST } }) };
  const placed = shape === "tall" ? moved : ({ ...moved, zone: "chip" } as const);
  const hasRoom = !isAlone && (!view.shield || watched.includes(part.id));
  if (hasRoom) return { ...placed, share: { min: 60, grow: 0.3 } };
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

/** Stands before the caches. */
export const storageHost: StageModule = {
  parts: (scene) => {
    const view = viewOf(scene);
    return view && subjectOf(scene, view) !== "memory" ? [hostPart(view)] : [];
  },
};

export const storage: StageModule = {
  parts: (scene) => {
    const view = viewOf(scene);
    return view ? [portPart(view)] : [];
  },
  adjust: (part, scene) => {
    const view = viewOf(scene);
    return view ? pruned(adjust(part, view, subjectOf(scene, view), scene)) : part;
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
