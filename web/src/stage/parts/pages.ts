// Memory drawn by page and key, and "View as", which chooses through whose eyes.
import { sort } from "d3";
import type { PageLine, PagesView, PageView, ViewerView } from "../../client/protocol/index.ts";
import { merge, type Cell, type Figure } from "../figure.ts";
import {
  bestColumns,
  cutLeft,
  cutTop,
  gridCell,
  inset,
  type Point,
  type Rect,
} from "../layout/geometry.ts";
import { shorten, SMALL, textWidth } from "../layout/text.ts";
import { label, labelBox } from "../shapes/label.ts";
import { titledPanel } from "../shapes/panel.ts";
import type { StageModule } from "./part.ts";

const ID = "viewer";
const TITLES = ["View as"];
const HEAD = 15;
const LINE_HEIGHT = 12.5;
const PAGE = { width: 110, height: 80 };
const VIEWER_ROW = 44;
const NAME_WIDTH = 74;

const keyName = (keyId: number | null): string => (keyId === null ? "" : `K${String(keyId)}`);

function lineCell(line: PageLine, box: Rect, via: Point): Cell {
  const { place, seen, written, tampered, outdated, onPath } = line;
  const name = `Line ${line.label}: ${seen?.value ?? "no access"}`;
  if (!seen) return { place, box, via, name, kind: "control", tone: "empty" };
  const changed = written || tampered;
  const alias = line.alias === null ? "" : ` =${line.alias}`;
  const room = box.width - 4 - textWidth(alias, SMALL, "mono");
  const value = shorten(seen.value, room, SMALL, "mono") + alias;
  return {
    ...{ place, box, via, name, tampered, outdated, onPath },
    ...(line.alias !== null && { flag: { kind: "attack", text: `also reached by ${line.alias}` } }),
    kind: seen.data,
    tone: changed ? "filled" : "idle",
    ...(value === "" ? { label: onPath ? line.label : "" } : { value, prefer: "value" }),
  };
}

/** Where not all lines have room for their text, the one in use and the written ones stay. */
function foremost(lines: readonly PageLine[], most: number): PageLine[] {
  const ranked = sort(
    lines,
    ({ onPath }) => !onPath,
    ({ written }) => !written,
  ).slice(0, most);
  return lines.filter((line) => ranked.includes(line));
}

function page({ address, owners, keyId, lines }: PageView, box: Rect, top: number): Figure {
  const [head, body] = cutTop(box, HEAD);
  const key = keyName(keyId);
  const who = owners.length > 0 ? [owners.join("+"), `${String(owners.length)} VMs`] : ["free"];
  const tone = owners.length > 0 ? "title" : "muted";
  const owned = who.flatMap((name) =>
    key === "" ? [name] : [`${name} · ${key}`, `${name} ${key}`],
  );
  const where = label(head, head.width < 90 ? [] : [address], { face: "mono" });
  const [, rest] = cutLeft(head, where.text === "" ? 0 : labelBox(where).width + 6);
  const owner = label(rest, [...owned, key], { tone });
  const shown = foremost(lines, Math.max(1, Math.floor(body.height / LINE_HEIGHT)));
  const grid = { count: shown.length, columns: 1, gap: 1.5 };
  const via = { x: box.x - 3.5, y: top };
  return {
    labels: [where, owner],
    cells: shown.map((line, row) => lineCell(line, gridCell(body, grid, row), via)),
  };
}

function pageGrid({ pages }: PagesView, inside: Rect): Figure {
  const box = inset(inside, 2, 0);
  const grid = { count: pages.length, columns: bestColumns(box, pages.length, PAGE), gap: 7 };
  return merge(pages.map((one, index) => page(one, gridCell(box, grid, index), box.y - 2)));
}

/** A button with the viewer's name, and beside it what that viewer gets. */
function viewerRow({ place, name, keyId, seen, chosen }: ViewerView, box: Rect): Figure {
  const got = seen?.value ?? "no access";
  const [button, rest] = cutLeft(box, Math.min(NAME_WIDTH, box.width / 2));
  const [, beside] = cutLeft(rest, 7);
  const twoLines = keyId !== null && got !== "" && beside.height >= 25;
  const [upper, lower] = cutTop(inset(beside, 0, Math.max(0, beside.height / 2 - 13)), 13);
  const cell: Cell = {
    place,
    box: button,
    name: `View as ${name}: ${got}`,
    kind: "control",
    tone: chosen ? "filled" : "idle",
    value: name,
    prefer: "value",
    onPath: chosen,
  };
  const style = seen ? ({ face: "mono", tone: "kind", kind: seen.data } as const) : {};
  const text = shorten(got || keyName(keyId), beside.width, SMALL, seen ? "mono" : "sans");
  return {
    cells: [cell],
    labels: [
      label(twoLines ? upper : beside, [text], style),
      label(lower, twoLines ? [`with KeyID ${String(keyId)}`, keyName(keyId)] : []),
    ],
  };
}

function viewerList({ viewers }: PagesView, inside: Rect): Figure {
  const rows = Math.max(1, Math.floor(inside.height / (LINE_HEIGHT + 3)));
  const columns = Math.ceil(viewers.length / rows);
  const [box] = cutTop(inside, Math.ceil(viewers.length / columns) * VIEWER_ROW);
  const grid = { count: viewers.length, columns, gap: 4 };
  return merge(viewers.map((viewer, row) => viewerRow(viewer, gridCell(box, grid, row))));
}

export const pages: StageModule = {
  parts: ({ frame: { stage }, shape }) => {
    const view = stage.vms?.pages;
    if (!view) return [];
    const heading = { part: ID, titles: TITLES, notes: [`line ${view.line}`, view.line] };
    return [
      {
        id: ID,
        zone: "off-chip",
        titles: TITLES,
        share: { min: 160, grow: shape === "tall" ? 1.8 : 0.35 },
        draw: (box) => titledPanel(heading, box, (inside) => viewerList(view, inside)),
      },
    ];
  },
  adjust: (part, { frame: { stage } }) => {
    const view = stage.vms?.pages;
    if (!view || part.id !== "memory") return part;
    const seenBy = `seen by ${view.viewer}`;
    const notes = [`${stage.memory.size}, ${seenBy}`, seenBy];
    const heading = { part: part.id, titles: part.titles, notes };
    return {
      ...part,
      draw: (box) => titledPanel(heading, box, (inside) => pageGrid(view, inside)),
    };
  },
};
