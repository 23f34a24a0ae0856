// Gives each part its box: the chip above, the gap that the buses cross, and the devices below.
import { max, sum } from "d3";
import type { Part, Shape, Zone } from "../parts/part.ts";
import { arrange, clamp, cutTop, inset, rect, type Rect, type Share } from "./geometry.ts";
import type { Viewport } from "./viewport.ts";

export type Placed = [Part, Rect];

export interface Floorplan {
  readonly chip: Rect;
  /** The strip inside the chip's top edge that names it. */
  readonly chipHeading: Rect;
  readonly gap: Rect;
  /** Every part but those of the gap, which go where the buses leave room. */
  readonly placed: readonly Placed[];
}

const MARGIN = 4;
const SPACING = 12;
const FOLDED_WIDTH = 74;
const FOLDED_HEIGHT = 28;
const USUAL_HEIGHT = 88;
const LOWEST_ROW = 22;
/** Kept free at the right of a tall stage, for wires that pass parts. */
const LANE = 14;

function narrowed(box: Rect, by: number): Rect {
  return { ...box, width: box.width - by };
}

function widthOf(part: Part): Share {
  return part.folded ? { min: FOLDED_WIDTH } : part.share;
}

function across(parts: readonly Part[], box: Rect): Placed[] {
  return arrange(box, "across", SPACING, parts, widthOf);
}

function heightOf(parts: readonly Part[]): number {
  return max(parts, (part) => (part.folded ? FOLDED_HEIGHT : (part.height ?? USUAL_HEIGHT))) ?? 0;
}

/** Rows of parts, each as high as its highest part would like, in proportion. */
function stack(rows: readonly (readonly Part[])[], box: Rect): Placed[] {
  return arrange(box, "down", SPACING - 4, rows, (row) => ({ min: heightOf(row) })).flatMap(
    ([row, rowBox]) => across(row, rowBox),
  );
}

/** The last cache gets a row of its own, below the core and the other caches. */
function computeColumn(parts: readonly Part[], box: Rect): Placed[] {
  if (parts.length === 1) return across(parts, box);
  const [upper, lower] = [parts.slice(0, -1), parts.slice(-1)];
  const [top, rest] = cutTop(box, box.height * (upper.length > 1 ? 0.4 : 0.23));
  return [...across(upper, top), ...across(lower, cutTop(rest, SPACING - 3)[1])];
}

function sideBySide(compute: readonly Part[], others: readonly Part[], box: Rect): Placed[] {
  const column = compute.length === 1 ? { min: 44 } : { min: 50 + 35 * compute.length, grow: 0.8 };
  return arrange<Part | null>(box, "across", SPACING, [null, ...others], (part) =>
    part ? widthOf(part) : column,
  ).flatMap(([part, at]): Placed[] => (part ? [[part, at]] : computeColumn(compute, at)));
}

/** On a phone: the core's row, any further parts, and last the controller, next to its bus. */
function tallRows(compute: readonly Part[], others: readonly Part[]): Part[][] {
  const height = max(compute, (part) => part.height) ?? 64;
  const low = compute.map((part) => ({ ...part, height }));
  const further = others.slice(1).map((part) => ({
    ...part,
    height: Math.max(LOWEST_ROW, (part.height ?? USUAL_HEIGHT) * 0.7),
  }));
  return [low, further, others.slice(0, 1)].filter((row) => row.length > 0);
}

function offChip(parts: readonly Part[], shape: Shape, box: Rect): Placed[] {
  if (shape !== "tall") return across(parts, box);
  const rows = arrange(box, "down", SPACING, parts, (part) =>
    part.folded ? { min: FOLDED_HEIGHT } : { min: part.height ?? 40, grow: part.share.grow ?? 0 },
  );
  return rows.map(([part, at]) => [part, part === parts.at(-1) ? at : narrowed(at, LANE + 8)]);
}

export function floorplan(parts: readonly Part[], viewport: Viewport): Floorplan {
  const { shape, width, height } = viewport;
  const inZone = (zone: Zone): Part[] => parts.filter((part) => part.zone === zone);
  const [compute, others] = [inZone("compute"), inZone("chip")];
  const rows = tallRows(compute, others);
  const headingHeight = shape === "flat" ? 17 : 21;
  const wanted =
    shape === "tall"
      ? sum(rows, heightOf) + SPACING * (rows.length - 1)
      : Math.max(heightOf(others), compute.length > 2 ? 112 : 0);
  const stretched = wanted * (shape === "tall" ? 1 : clamp(height / 440, 1, 1.3));
  const most = height * (shape === "tall" ? 0.48 : 0.41);

  const stage = inset(rect(0, 0, width, height), MARGIN);
  const gapHeight = clamp(height * 0.085, 26, 48);
  const enough = max(inZone("off-chip"), (part) => part.enough ?? Infinity) ?? Infinity;
  const spared = Math.min(stage.height - gapHeight - enough, height * 0.6);
  const usual = Math.min(stretched + headingHeight + 7, most);
  const [chip, below] = cutTop(stage, Math.max(usual, spared));
  const [gap, outside] = cutTop(below, gapHeight);
  const [chipHeading, rest] = cutTop(inset(chip, 8, 0), headingHeight);
  const [inside] = cutTop(rest, rest.height - 7);
  const onChip =
    shape === "tall"
      ? stack(rows, narrowed(inside, others.length > 1 ? LANE : 0))
      : sideBySide(compute, others, inside);
  return {
    chip,
    chipHeading,
    gap,
    placed: [...onChip, ...offChip(inZone("off-chip"), shape, outside)],
  };
}
