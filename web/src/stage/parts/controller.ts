// The memory controller: its metadata caches above an inner bus, its engines and queue below.
import { range } from "d3";
import type { ControllerView } from "../../client/protocol/index.ts";
import { merge, type Figure, type Wire } from "../figure.ts";
import {
  arrange,
  bottom,
  centre,
  clamp,
  cutTop,
  right,
  type Point,
  type Rect,
  type Share,
} from "../layout/geometry.ts";
import { namePlate, register, titledPanel } from "../shapes/panel.ts";
import { cachePanel, heatStrip, slotGrid } from "../shapes/slots.ts";
import { tray } from "../shapes/tray.ts";
import { waitingAt } from "../story.ts";
import type { StageModule } from "./part.ts";

const ID = "controller";
const TITLES = ["Memory controller", "Controller"];
const GAP = 8;
const MOST_SLOTS = 8;

export interface Unit {
  readonly id: string;
  readonly share: Share;
  readonly draw: (box: Rect) => Figure;
}

function engine(id: string, title: string): Unit {
  return {
    id,
    share: { min: 36, grow: 0.4 },
    draw: (box) => namePlate({ part: id, titles: [title] }, box),
  };
}

function rootRegister(value: string): Unit {
  const heading = { part: "root", titles: ["Root register", "Root"], kind: "tree" } as const;
  return { id: "root", share: { min: 60, grow: 1 }, draw: (box) => register(heading, value, box) };
}

function writeQueue({ queue, queueCapacity, hasAes }: ControllerView): Unit {
  const data = hasAes ? "ciphertext" : "plaintext";
  const holder = { part: "queue", label: "Write pending queue", data } as const;
  const heading = {
    part: holder.part,
    titles: [holder.label, "Write queue", "Queue"],
    notes: [`${String(queue.length)}/${String(queueCapacity)}`],
  };

  const body = (inside: Rect): Figure => {
    if (queueCapacity <= MOST_SLOTS) {
      return slotGrid(
        holder,
        range(queueCapacity).map((slot) => (queue[slot] ? { ...queue[slot], dirty: false } : null)),
        inside,
      );
    }
    const runs = Math.min(queueCapacity, 32);
    const taken = range(runs).map((run) => Number(run * queueCapacity < queue.length * runs));
    return heatStrip(taken, data, inside);
  };
  return {
    id: holder.part,
    share: { min: 110, grow: 1.9 },
    draw: (box) => (box.height < 24 ? namePlate(heading, box) : titledPanel(heading, box, body)),
  };
}

export function stub(id: string, box: Rect, hub: Point): Wire {
  const { x, y } = centre(box);
  const level = hub.y > box.y && hub.y < bottom(box);
  const points = level
    ? [{ x: box.x, y: hub.y }, hub]
    : [{ x, y: y < hub.y ? bottom(box) : box.y }, { x, y: hub.y }, hub];
  return { from: id, to: ID, points, look: level ? "trace" : "stub" };
}

function contents(view: ControllerView, hasQueue: boolean, box: Rect, inHand: Figure): Figure {
  const upper = view.caches.map((cache): Unit => ({
    id: cache.part,
    share: { grow: 1 },
    draw: (at) => cachePanel(cache, at),
  }));
  const lower = [
    ...(view.hasAes ? [engine("aes", "AES")] : []),
    ...(view.hasHash ? [engine("hash", "Hash")] : []),
    ...(view.root === null ? [] : [rootRegister(view.root)]),
  ];
  // A queue on its own needs no inner bus: the wires meet beside it.
  const bare = upper.length + lower.length === 0;
  const channel = bare ? 0 : clamp(box.height / 7.5, 6, 18);
  const upperShare = box.height < 80 ? 0.64 : 0.53;
  const [top, rest] = cutTop(box, upper.length > 0 ? (box.height - channel) * upperShare : 0);
  const [spine, base] = cutTop(rest, channel);

  // The memory bus leaves through a lane of its own, just before the queue.
  const lane: Unit = { id: ID, share: { min: bare ? 14 : 1 }, draw: () => ({}) };
  const row = (units: Unit[], at: Rect): [Unit, Rect][] =>
    arrange(at, "across", GAP - 2, units, (unit) => unit.share);
  const placed = [
    ...row(upper, top),
    ...row([...lower, lane, ...(hasQueue ? [writeQueue(view)] : [])], base),
  ];
  const laneBox = placed.find(([unit]) => unit === lane)?.[1] ?? base;
  const hub = bare
    ? centre(laneBox)
    : { x: centre(laneBox).x, y: centre(spine).y, laneX: right(box) + 4 };
  const units = placed.filter(([unit]) => unit !== lane);
  const wires = units.map(([unit, at]) => stub(unit.id, at, hub));
  return { ...merge([...units.map(([unit, at]) => unit.draw(at)), { wires }, inHand]), hub };
}

export const controller: StageModule = {
  parts: ({ frame: { stage, events }, introduced }) => {
    const isKnown = ({ part }: { part: string }): boolean => introduced?.includes(part) ?? true;
    const view = { ...stage.controller, caches: stage.controller.caches.filter(isKnown) };
    // A controller with nothing else in it keeps its queue.
    const hasQueue = isKnown({ part: "queue" }) || !view.hasAes;
    const heading = { part: ID, titles: TITLES, notes: [view.protection], look: "group" } as const;
    return [
      {
        id: ID,
        zone: "chip",
        titles: TITLES,
        share: { min: 150, grow: 0.6 + 0.55 * view.caches.length },
        height: view.caches.length > 0 ? 134 : 96,
        link: { to: stage.caches.at(-1)?.part ?? "core" },
        holds: ["counter-cache", "mac-cache", "tree-cache", "aes", "hash", "root", "queue"],
        draw: (box) =>
          titledPanel(heading, box, (inside, besideTitle) =>
            contents(
              view,
              hasQueue,
              inside,
              tray("passing through", waitingAt(ID, events), besideTitle),
            ),
          ),
      },
    ];
  },
};
