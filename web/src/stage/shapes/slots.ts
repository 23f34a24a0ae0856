import { max } from "d3";
import type { CacheView, DataKind, SlotView } from "../../client/protocol/index.ts";
import type { Cell, Figure, HeatCell } from "../figure.ts";
import { bestColumns, gridCell, type Rect } from "../layout/geometry.ts";
import { SMALL, textWidth } from "../layout/text.ts";
import { SQUEEZE } from "./cellText.ts";
import { titledPanel } from "./panel.ts";

interface Holder {
  readonly part: string;
  readonly label: string;
  readonly data: DataKind;
}

/** Every slot of a cache or a queue. */
export function slotGrid(holder: Holder, slots: readonly (SlotView | null)[], box: Rect): Figure {
  // The shape must not depend on the contents, or slots would move as they fill.
  const longest = holder.data === "plaintext" ? "0x1fc0" : "T1.0";
  const ideal = { width: textWidth(longest, SMALL, "mono") * SQUEEZE + 4, height: 15 };
  const grid = { count: slots.length, columns: bestColumns(box, slots.length, ideal), gap: 3 };
  const cells = slots.map((slot, index): Cell => {
    const cell = { place: { part: holder.part, index }, box: gridCell(box, grid, index) };
    const name = `${holder.label}, slot ${String(index)}: ${slot?.label ?? "empty"}`;
    if (!slot) return { ...cell, name, kind: holder.data, tone: "empty" };
    const { data: kind, label, text, dirty } = slot;
    return {
      ...cell,
      name: `${name} ${text}`.trim(),
      kind,
      tone: "filled",
      label,
      value: text,
      dirty,
    };
  });
  return { cells };
}

/** `slots` slots in equal runs, each shaded by the share of it that is filled. */
function heatMap(
  holder: Holder,
  { filled, dirty, slots }: { filled: readonly number[]; dirty: readonly number[]; slots: number },
  box: Rect,
): Figure {
  const count = filled.length;
  const grid = { count, columns: bestColumns(box, count, { width: 1, height: 1 }), gap: 1.5 };
  const boundary = (run: number): number => Math.ceil((run * slots) / count);
  const heat = filled.map((level, run): HeatCell => ({
    box: gridCell(box, grid, run),
    kind: holder.data,
    level,
    dirty: dirty[run] ?? 0,
    covers: { part: holder.part, first: boundary(run), end: boundary(run + 1) },
  }));
  return { heat };
}

/** Counts side by side, each shaded by its share of the largest. */
export function heatStrip(counts: readonly number[], kind: DataKind, box: Rect): Figure {
  const most = Math.max(1, max(counts) ?? 0);
  const grid = { count: counts.length, columns: counts.length, gap: 1 };
  return {
    heat: counts.map((count, run) => ({
      box: gridCell(box, grid, run),
      kind,
      level: count / most,
    })),
  };
}

const SHORT_TITLES: Readonly<Record<string, readonly string[]>> = {
  l1: ["L1"],
  l2: ["L2"],
  llc: ["LLC"],
  "counter-cache": ["Counters", "Ctr"],
  "mac-cache": ["MACs"],
  "tree-cache": ["Tree"],
};

/** Any cache: its slots if they are few, otherwise a heat map. */
export function cachePanel(cache: CacheView, box: Rect): Figure {
  const { part, contents, size } = cache;
  const slots = cache.sets * cache.ways;
  const share = (100 * cache.filled) / slots;
  const percent = share > 0 && share < 1 ? "<1" : String(Math.floor(share));
  const heading = {
    part,
    titles: [cache.label, ...(SHORT_TITLES[part] ?? [])],
    notes: contents.kind === "heat" ? [`${size} · ${percent}% full`, size] : [size],
  };
  return titledPanel(heading, box, (inside) =>
    contents.kind === "slots"
      ? slotGrid(cache, contents.slots, inside)
      : heatMap(cache, { ...contents, slots }, inside),
  );
}
