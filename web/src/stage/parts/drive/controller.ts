// The drive's controller. Its units stand in the order in which a write passes them, so the place
// of the AES engine shows the scheme.
import { pairs, range } from "d3";
import type { DriveBufferView, DriveView } from "../../../client/protocol/index.ts";
import { merge, wholePart, type Cell, type Figure, type Wire } from "../../figure.ts";
import {
  arrange,
  bestColumns,
  bottom,
  centre,
  cutTop,
  gridCell,
  inset,
  right,
  type Point,
  type Rect,
} from "../../layout/geometry.ts";
import { label } from "../../shapes/label.ts";
import { namePlate, titledPanel } from "../../shapes/panel.ts";
import { heatStrip } from "../../shapes/slots.ts";
import type { Unit } from "../controller.ts";
import { boundary } from "./art.tsx";
import { driveCell } from "./cells.ts";

export const CONTROLLER = "drive-controller";
export const PORT = "drive-port";
const BUFFER = "drive-buffer";
const GATE = "drive-gate";
const RUNS = 32;

export interface Controller {
  readonly figure: Figure;
  readonly port: Rect;
  /** Where the wire to the medium leaves the last unit. */
  readonly outlet: Point & { readonly part: string };
}

function plate(id: string, titles: readonly string[]): Unit {
  return { id, share: { min: 32, grow: 0.2 }, draw: (box) => namePlate({ part: id, titles }, box) };
}

function slots(view: DriveBufferView, box: Rect): Figure {
  const { sectors, capacity: count, data } = view;
  if (!sectors) {
    const taken = ((view.waiting + view.leaving) / count) * RUNS;
    const levels = range(RUNS).map((run) => Number(run < taken));
    return heatStrip(levels, data, box);
  }
  const grid = { count, columns: bestColumns(box, count, { width: 26, height: 14 }), gap: 2 };
  // An overwritten sector can be here twice, but a place names one cell.
  const isNewest = (slot: number): boolean =>
    sectors.slice(slot + 1).every(({ label }) => label !== sectors[slot]?.label);
  const cells = range(count).map((slot): Cell => {
    const [sector, at] = [sectors[slot], gridCell(box, grid, slot)];
    const place = { part: "drive-slot", index: slot };
    if (!sector) return { place, box: at, name: "Write buffer: empty", kind: data, tone: "empty" };
    return {
      ...driveCell(sector, at, "Write buffer", "leaving"),
      ...(isNewest(slot) ? {} : { place }),
    };
  });
  return { cells };
}

function buffer(view: DriveBufferView): Unit {
  const used = view.waiting + view.leaving;
  const fill = view.sectors
    ? `${String(used)}/${String(view.capacity)}`
    : `${String(Math.round((100 * used) / view.capacity))}%`;
  const notes = [`${view.size} · ${fill}`, fill];
  const heading = { part: BUFFER, titles: ["Write buffer", "Buffer"], notes };
  return {
    id: BUFFER,
    share: { min: 100, grow: 2 },
    draw: (box) =>
      box.height < 28
        ? namePlate(heading, box)
        : titledPanel(heading, box, (inside) => slots(view, inside)),
  };
}

function gate(matching: readonly boolean[]): Unit {
  const open = matching.every(Boolean);
  const heading = { part: GATE, titles: ["Access control", "Access", "Gate"] };
  const bits = matching.map(Number).join(" ");
  const state = open ? "open" : "shut";
  const style = { face: "mono", tone: "kind", kind: open ? "counter" : "attack" } as const;
  const body = (inside: Rect): Figure => {
    if (inside.height < 26) return { labels: [label(inside, [state], style)] };
    const [upper, lower] = cutTop(inside, inside.height / 2);
    const register = label(upper, [`match ${bits}`, bits], { face: "mono" });
    return { labels: [register, label(lower, [state], style)] };
  };
  return {
    id: GATE,
    share: { min: 52, grow: 0.5 },
    draw: (box) => titledPanel(heading, box, body),
  };
}

function unitsOf(view: DriveView): Unit[] {
  const aes = view.encryption === "none" ? [] : [plate("drive-aes", ["AES"])];
  const memory = view.buffer ? [buffer(view.buffer)] : [];
  const guard = view.matching && view.buffer ? [gate(view.matching)] : [];
  const rest =
    view.encryption === "encrypted-buffer" ? [...aes, ...memory] : [...guard, ...memory, ...aes];
  return [plate(PORT, ["Host port", "Port"]), ...rest];
}

export function controllerOf(view: DriveView, box: Rect): Controller {
  const trusted = view.encryption !== "none";
  const [head, rest] = cutTop(inset(box, 5, 0), box.height < 56 ? 4 : 17);
  const row = cutTop(rest, rest.height - 4)[0];
  const placed = arrange(row, "across", 9, unitsOf(view), (unit) => unit.share);
  const { y } = centre(row);
  const wires = pairs(placed, ([from, a], [to, b]): Wire => {
    const points = [right(a), b.x].map((x) => ({ x, y }));
    return { from: from.id, to: to.id, points, look: "trace" };
  });
  const scheme = view.encryptionLabel.toUpperCase();
  const title = trusted
    ? label(head, [`DRIVE CONTROLLER · ${scheme}`, `CONTROLLER · ${scheme}`, scheme], {
        face: "caps",
        tone: "trusted",
      })
    : label(head, ["Controller"]);
  const name = trusted ? "Drive controller, with a trust boundary of its own" : "Drive controller";
  const [last, lastBox] = placed.at(-1) ?? [{ id: PORT }, row];
  return {
    figure: merge([
      { panels: [{ place: wholePart(CONTROLLER), box, name, look: "group" }], labels: [title] },
      trusted ? { art: [boundary(box)] } : {},
      ...placed.map(([unit, at]) => unit.draw(at)),
      { wires },
    ]),
    port: placed[0]?.[1] ?? row,
    outlet: { part: last.id, x: centre(lastBox).x, y: bottom(lastBox) },
  };
}
