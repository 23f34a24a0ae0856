// Memory drawn by page and key, and "View as", which chooses through whose eyes.
import type { PageLine, PagesView, PageView, ViewerView } from "../../client/protocol/index.ts";
import { merge, type Cell, type Figure } from "../figure.ts";
import { bestColumns, cutLeft, cutTop, gridCell, inset, type Rect } from "../layout/geometry.ts";
import { shorten, SMALL, textWidth } from "../layout/text.ts";
import { label, labelBox } from "../shapes/label.ts";
import { titledPanel } from "../shapes/panel.ts";
import type { StageModule } from "./part.ts";

const ID = "viewer";
const TITLES = ["View as"];
const HEAD = 15;
const PAGE = { width: 110, height: 80 };
const VIEWER_ROW = 38;

const keyName = (keyId: number | null): string => (keyId === null ? "" : `K${String(keyId)}`);

function lineCell(line: PageLine, box: Rect, via: Cell["via"] & object): Cell {
  const { place, seen, written, tampered, outdated, onPath } = line;
  const name = `Line ${line.label}: ${seen?.value ?? "not mapped"}`;
  if (!seen) return { place, box, via, name, kind: "control", tone: "empty" };
  const changed = written || tampered;
  const value = shorten(seen.value, box.width - 4, SMALL, "mono");
  return {
    ...{ place, box, via, name, tampered, outdated, onPath },
    kind: seen.data,
    tone: changed ? "filled" : "idle",
    ...(value === "" ? { label: line.label } : { value, prefer: "value" }),
  };
}

function page({ address, owners, keyId, lines }: PageView, box: Rect, top: number): Figure {
  const [head, body] = cutTop(box, HEAD);
  const key = keyName(keyId);
  const who = owners.length > 0 ? [owners.join("+"), `${String(owners.length)} VMs`] : ["free"];
  const tone = owners.length > 0 ? "title" : "muted";
  const owner = label(head, [...who.map((name) => `${key} ${name}`.trim()), key], { tone });
  const [, free] = cutLeft(head, labelBox(owner).width + 5);
  const grid = { count: lines.length, columns: body.height < 36 ? lines.length : 1, gap: 1.5 };
  const via = { x: box.x - 3.5, y: top };
  return {
    labels: [owner, label(free, [address], { align: "end", face: "mono" })],
    cells: lines.map((line, row) => lineCell(line, gridCell(body, grid, row), via)),
  };
}

function pageGrid({ pages }: PagesView, inside: Rect): Figure {
  const box = inset(inside, 2, 0);
  const grid = { count: pages.length, columns: bestColumns(box, pages.length, PAGE), gap: 7 };
  return merge(pages.map((one, index) => page(one, gridCell(box, grid, index), box.y - 2)));
}

function viewerCell({ place, name, keyId, seen, chosen }: ViewerView, box: Rect): Cell {
  const got = seen?.value ?? "not mapped";
  const who = keyId === null ? name : `${name} ${keyName(keyId)}`;
  const beside = box.height < 25 ? textWidth(`${who}  `, SMALL, "mono") : 0;
  return {
    place,
    box,
    name: `View as ${name}: ${got}`,
    kind: seen?.data ?? "control",
    tone: seen ? "filled" : "idle",
    label: who,
    value: shorten(got, box.width - 4 - beside, SMALL, "mono"),
    onPath: chosen,
  };
}

function viewerList({ viewers }: PagesView, inside: Rect): Figure {
  const columns = inside.width > 2 * inside.height ? 2 : 1;
  const [box] = cutTop(inside, Math.ceil(viewers.length / columns) * VIEWER_ROW);
  const grid = { count: viewers.length, columns, gap: 3 };
  return { cells: viewers.map((viewer, row) => viewerCell(viewer, gridCell(box, grid, row))) };
}

export const pages: StageModule = {
  parts: ({ frame: { stage } }) => {
    const view = stage.vms?.pages;
    if (!view) return [];
    const heading = { part: ID, titles: TITLES, notes: [`line ${view.line}`, view.line] };
    return [
      {
        id: ID,
        zone: "off-chip",
        titles: TITLES,
        share: { min: 130, grow: 0.5 },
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
