// The medium: a grid of sectors, or flash packages whose blocks are columns of pages.
import type {
  DriveCell,
  DriveMediaView,
  FlashBlockView,
  FlashPackageView,
} from "../../../client/protocol/index.ts";
import { merge, placeKey, type Cell, type Figure } from "../../figure.ts";
import {
  arrange,
  bestColumns,
  cutTop,
  gridCell,
  type Rect,
  type Size,
} from "../../layout/geometry.ts";
import { label } from "../../shapes/label.ts";
import { titledPanel } from "../../shapes/panel.ts";
import type { Scene } from "../part.ts";
import { pageBar } from "./art.tsx";
import { driveCell } from "./cells.ts";

export const MEDIA = "drive-media";
const NAMED_CELL = { width: 26, height: 14 };
const LINE = 14;
const MOST_FOLDED = 16;

function grid(cells: readonly DriveCell[], box: Rect, ideal: Size, name: string): Cell[] {
  const count = cells.length;
  const shape = { count, columns: bestColumns(box, count, ideal), gap: 2 };
  return cells.map((cell, index) => driveCell(cell, gridCell(box, shape, index), name));
}

function percent(share: number): string {
  return `${String(Math.round(share * 100))}%`;
}

/** A block's name, which lights up when it is cleaned, above its pages. */
function block({ place, pages }: FlashBlockView, box: Rect, whole: boolean): Figure {
  const number = String(place.index);
  const [head, rest] = cutTop(box, box.height >= 3.5 * LINE ? LINE : 0);
  const name = `Block ${number}`;
  const heading: Cell = {
    place,
    box: cutTop(head, LINE - 2)[0],
    name: whole ? `B${number}: block ${number}` : name,
    kind: "control",
    tone: "idle",
    label: whole ? `B${number}` : name,
  };
  const ideal = whole ? { width: 1000, height: 1 } : { width: 1, height: 1 };
  return { cells: [...(head.height > 0 ? [heading] : []), ...grid(pages, rest, ideal, name)] };
}

function wholePackage({ blocks }: FlashPackageView, box: Rect): Figure {
  const columns = arrange(box, "across", 3, blocks, () => ({ grow: 1 }));
  return merge(columns.map(([one, at]) => block(one, at, true)));
}

function zoomedPackage(view: FlashPackageView, number: number, box: Rect): Figure {
  const { valid, erased, blocks } = view;
  const [head, rest] = cutTop(box, LINE);
  const [bar, below] = cutTop(rest, blocks.length > 0 ? 7 : rest.height);
  const [name, free] = [`Package ${String(number)}`, `${percent(erased)} erased`];
  return merge([
    { labels: [label(head, [`${name} · ${free}`, free, percent(erased)])] },
    { art: [pageBar(name, bar, valid, erased)] },
    ...blocks.map((one) => block(one, cutTop(below, 4)[1], false)),
  ]);
}

/** The sectors that are written or in use, if they are few. The others are folded away. */
function sectorsOf(sectors: readonly DriveCell[], box: Rect, scene: Scene): Figure {
  const { frame, selection, detailed } = scene;
  const line = frame.events.findLast(({ kind }) => kind !== "command" && kind !== "end")?.line;
  const places = frame.events
    .filter((event) => event.line === line)
    .flatMap(({ at, from, block }) => [at, from, block]);
  const inUse = new Set([...places, selection].flatMap((place) => (place ? placeKey(place) : [])));
  const used = sectors.filter(
    ({ state, tampered, place }) => state !== "untouched" || tampered || inUse.has(placeKey(place)),
  );
  if (detailed || selection?.part === MEDIA || used.length > MOST_FOLDED)
    return { cells: grid(sectors, box, NAMED_CELL, "Medium") };
  const [rest, room] = cutTop(box, box.height < 3 * LINE ? 0 : LINE + 6);
  const columns = Math.max(
    1,
    Math.floor(box.width / 92),
    Math.ceil(used.length / Math.max(1, Math.floor(room.height / LINE))),
  );
  const height = Math.min(room.height, 44 * Math.ceil(used.length / columns));
  const shape = { count: used.length, columns, gap: 3 };
  return {
    cells: used.map((cell, index) =>
      driveCell(cell, gridCell({ ...room, height }, shape, index), "Medium"),
    ),
    labels: [
      label(rest, [
        `${sectors.length - used.length} unused sectors are not drawn`,
        `+${sectors.length - used.length}`,
      ]),
    ],
  };
}

export function mediaOf(view: DriveMediaView, box: Rect, scene: Scene): Figure {
  if (view.kind === "fixed") {
    const { sectors, total } = view;
    const all = `${total.toLocaleString("en")} sectors`;
    const notes = sectors.length < total ? [`${String(sectors.length)} of ${all}`] : [all];
    return titledPanel({ part: MEDIA, titles: ["Medium"], notes }, box, (inside) =>
      sectorsOf(sectors, inside, scene),
    );
  }
  const { packages, whole } = view;
  const count = `${String(packages.length)} package${packages.length === 1 ? "" : "s"}`;
  const key = "coloured: valid · dog-eared: stale · empty: erased";
  const heading = { part: MEDIA, titles: ["Flash"], notes: [`${count} · ${key}`, key, count] };
  return titledPanel(heading, box, (inside) =>
    merge(
      arrange(inside, "across", 12, packages, () => ({ grow: 1 })).map(([one, at], number) =>
        whole ? wholePackage(one, at) : zoomedPackage(one, number, at),
      ),
    ),
  );
}
