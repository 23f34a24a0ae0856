// Power loss: the battery with the drain's registers, the vault, and the parts that go dark.
import type { PowerView, VaultRow } from "../../client/protocol/index.ts";
import { formatNumber, formatValue } from "../../ui/format.ts";
import { merge, placeKey, wholePart, type Cell, type Figure } from "../figure.ts";
import {
  arrange,
  bestColumns,
  cutLeft,
  cutTop,
  gridCell,
  inset,
  rect,
  right,
  type Rect,
} from "../layout/geometry.ts";
import { blockCell, regionName } from "../shapes/blocks.ts";
import { label, labelBox } from "../shapes/label.ts";
import { namePlate, titledPanel } from "../shapes/panel.ts";
import type { Part, Scene, StageModule } from "./part.ts";
import "./power.css";

const LINE = 14;
const PHASES = { on: "Mains on", draining: "On battery", off: "Power off", recovering: "Booting" };

function charge({ batteryJ, usedJ, feedsQueue, isFlat }: PowerView): number {
  if (!feedsQueue || isFlat || batteryJ === 0) return 0;
  return batteryJ === null ? 1 : Math.max(0, 1 - usedJ / batteryJ);
}

function chargeWordings(view: PowerView): string[] {
  const { batteryJ, usedJ, feedsQueue } = view;
  if (!feedsQueue) return ["no battery", "none"];
  const used = formatValue(usedJ, "joules");
  if (batteryJ === null) return usedJ > 0 ? [`${used} used`, used] : ["unlimited", "∞"];
  const [capacity, percent] = [formatValue(batteryJ, "joules"), Math.round(100 * charge(view))];
  if (charge(view) === 0) return ["flat"];
  return [`${String(percent)}% of ${capacity}`, `${String(percent)}%`];
}

function meter(key: string, box: Rect, share: number, look: string): Figure {
  const inside = inset(box, look === "vault" ? 0 : 2);
  const level = { ...inside, width: inside.width * share };
  return {
    art: [
      <g key={key} className="stage-meter" data-look={look}>
        <rect className="stage-meter-case" {...box} rx={3} />
        <rect className="stage-meter-level" {...level} rx={1.5} />
      </g>,
    ],
  };
}

function battery(view: PowerView, box: Rect): Figure {
  const [body] = cutLeft(box, box.width - 4);
  const terminal = rect(right(body) + 1, box.y + box.height / 3, 3, box.height / 3);
  return merge([
    meter("battery", body, charge(view), charge(view) < 0.2 ? "low" : "charged"),
    {
      panels: [{ place: wholePart("battery"), box, name: "Battery", look: "region" }],
      labels: [label(body, chargeWordings(view), { align: "middle", tone: "title" })],
      art: [<rect key="terminal" className="stage-meter-terminal" {...terminal} rx={1} />],
    },
  ]);
}

function progress({ phase, lines, moved, feedsCaches, isFlat }: PowerView, box: Rect): Figure {
  if (isFlat) return { labels: [label(box, ["drain unfinished", "cut"], { align: "middle" })] };
  if (phase === "on" || !feedsCaches || (phase === "recovering" && moved === 0)) return {};
  const [done, all] = [formatNumber(Math.min(moved, lines)), formatNumber(lines)];
  const verb = phase === "recovering" ? "back" : "out";
  const wordings = [`${done} of ${all} lines ${verb}`, `${done} of ${all}`, `${done} ${verb}`];
  return { labels: [label(box, wordings, { align: "middle" })] };
}

function registers({ registers: fields }: PowerView, box: Rect): Figure {
  const direction = box.height >= fields.length * (LINE - 2) ? "down" : "across";
  const rows = arrange(inset(box, 5, 1), direction, 0, fields, () => ({ grow: 1 }));
  return {
    panels: [{ place: wholePart("drain-registers"), box, name: "Drain registers", look: "card" }],
    labels: rows.flatMap(([{ name, value }, row]) => {
      if (direction === "across")
        return [label(row, [`${name} ${value}`, name], { align: "middle" })];
      const title = label(row, [name]);
      const [, rest] = cutLeft(row, labelBox(title).width + 3);
      return [title, label(rest, [value], { align: "end", face: "mono", tone: "title" })];
    }),
  };
}

function supply(view: PowerView, inside: Rect): Figure {
  const slotPads = { part: "xor", titles: ["Slot pads ⊕", "⊕"], kind: "counter" } as const;
  const rows = [
    { grow: 1.2, draw: (box: Rect) => battery(view, box) },
    ...(inside.height > 60 ? [{ grow: 0.6, draw: (box: Rect) => progress(view, box) }] : []),
    ...(view.hasSlotPads ? [{ grow: 1, draw: (box: Rect) => namePlate(slotPads, box) }] : []),
    ...(view.registers.length > 0
      ? [{ grow: 0.3 + 0.7 * view.registers.length, draw: (box: Rect) => registers(view, box) }]
      : []),
  ];
  const isLow = inside.height < 45;
  const [box] = cutTop(inside, isLow ? inside.height : rows.length * 34);
  const placed = arrange(box, isLow ? "across" : "down", 4, rows, ({ grow }) => ({ grow }));
  return merge(placed.map(([row, at]) => row.draw(at)));
}

function vaultRow({ blocks, written, read }: VaultRow, box: Rect): Figure {
  const short = blocks.label.replace(/^Vault (.)/, (_, first: string) => first.toUpperCase());
  const [head, below] = cutTop(box, Math.min(LINE, box.height / 2));
  // Room for the cells' ticks and outline.
  const [, rest] = cutTop(below, below.height > 60 ? 6 : 0);
  const [name, count] = cutLeft(head, Math.min(64, head.width / 2));
  const [all, back] = [formatNumber(written), formatNumber(read)];
  const tally =
    read > 0 ? [`${back} of ${all} read back`, `${back} read`] : [`${all} written`, all];
  const isWindow = blocks.cells.length < blocks.total;
  const [bar, area] = cutTop(rest, isWindow ? Math.min(11, rest.height / 3) : 0);
  const [cells, gap] = [blocks.cells.length, 2];
  // The shape must not change when the window reaches the row's short end.
  const slots = isWindow ? 8 : Math.max(cells, 4);
  const grid = { count: slots, columns: bestColumns(area, slots, { width: 30, height: 15 }), gap };
  return merge([
    regionName(blocks, [short, `${short.slice(0, 4)}.`], name),
    { labels: [label(count, tally, { align: "end" })] },
    isWindow ? meter(blocks.part, inset(bar, 0, 2), written / blocks.total, "vault") : {},
    { cells: blocks.cells.map((cell, n) => blockCell(blocks, cell, gridCell(area, grid, n))) },
  ]);
}

function vault(rows: readonly VaultRow[], inside: Rect): Figure {
  const direction = inside.height < 90 && inside.width > 300 ? "across" : "down";
  const placed = arrange(inside, direction, 5, rows, ({ blocks }) => ({
    min: direction === "across" ? 96 : 2 * LINE,
    grow: Math.ceil(blocks.cells.length / 4),
  }));
  return merge(placed.map(([row, box]) => vaultRow(row, box)));
}

function parts({ frame, shape, watched }: Scene): Part[] {
  const view = frame.stage.power;
  if (!view) return [];
  const heading = { part: "power", titles: [PHASES[view.phase], "Power"], look: "group" } as const;
  const vaultHeading = { part: "vault-box", titles: ["Vault"], notes: ["in memory"] };
  const supplyPart: Part = {
    id: heading.part,
    zone: "chip",
    titles: heading.titles,
    share: { min: 104, grow: 0.15 },
    height: 76,
    link: { to: "controller" },
    holds: ["battery", "drain-registers", "xor"],
    draw: (box) => titledPanel(heading, box, (inside) => supply(view, inside)),
  };
  const vaultPart: Part = {
    id: vaultHeading.part,
    zone: "off-chip",
    titles: vaultHeading.titles,
    share: { min: 120, grow: shape === "tall" ? 1.2 : 0.5 },
    ...(watched.includes("vault") && { share: { min: 200, grow: 4 } }),
    link: { to: "controller" },
    holds: view.vault.map(({ blocks }) => blocks.part),
    draw: (box) => titledPanel(vaultHeading, box, (inside) => vault(view.vault, inside)),
  };
  return view.vault.length > 0 ? [supplyPart, vaultPart] : [supplyPart];
}

function unpowered({ frame: { stage } }: Scene): string[] {
  const { power, caches, controller } = stage;
  const dataCaches = caches.map(({ part }) => part);
  if (power?.phase === "off") return ["core", ...dataCaches, "controller"];
  if (power?.phase !== "draining") return [];
  if (!power.feedsQueue) return ["core", ...dataCaches, "controller"];
  return [
    "core",
    ...(power.feedsCaches ? [] : [...dataCaches, ...controller.caches.map(({ part }) => part)]),
    ...(controller.hasAes && !power.feedsAes ? ["aes"] : []),
    ...(controller.hasHash && !power.feedsCaches ? ["hash"] : []),
  ];
}

/** Under Sepencr each slot of the data caches has a pad, until the drain spends it. */
function decorate(cell: Cell, { frame: { stage } }: Scene): Cell {
  if (!stage.power?.hasSlotPads || !stage.caches.some(({ part }) => part === cell.place.part))
    return cell;
  const isSpent = stage.power.spentPads.some((slot) => placeKey(slot) === placeKey(cell.place));
  const value = isSpent ? "spent" : "pad";
  return {
    ...cell,
    value,
    prefer: cell.label ? "label" : "value",
    name: `${cell.name}, its pad ${isSpent ? "spent" : "ready"}`,
  };
}

export const power: StageModule = { parts, unpowered, decorate };
