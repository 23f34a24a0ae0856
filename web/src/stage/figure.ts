// A figure is a drawing as plain data. Parts make figures; the stage paints them, and gives every
// panel and cell its anchor, its place in the keyboard order, and its response to events.
import { groups } from "d3";
import type { ReactElement } from "react";
import type { DataKind, Place } from "../client/protocol/index.ts";
import type { Point, Rect } from "./layout/geometry.ts";
import type { Face } from "./layout/text.ts";

/** Something that events point at and the user selects. */
export interface Target {
  readonly place: Place;
  readonly box: Rect;
  /** For screen readers and the tooltip. */
  readonly name: string;
}

/** The box of a part. A `group` holds other panels; a `region` has no outline of its own. */
export interface Panel extends Target {
  readonly look: "card" | "group" | "region";
  readonly kind?: DataKind;
  /** It stands for the blocks that are folded away, so an event at another does not light it. */
  readonly isRest?: boolean;
}

/** A cache slot, a block or a register's value. */
export interface Cell extends Target {
  readonly kind: DataKind;
  /** `empty` holds nothing; `idle` is as it was at boot. */
  readonly tone: "empty" | "idle" | "filled";
  readonly label?: string;
  readonly value?: string;
  /** Which of the two to keep when only one fits. The default is the label. */
  readonly prefer?: "label" | "value";
  readonly round?: boolean;
  readonly dirty?: boolean;
  readonly tampered?: boolean;
  readonly outdated?: boolean;
  readonly onPath?: boolean;
  /** The head of an aisle: blocks for this cell go there first, then down it, to cross no others. */
  readonly via?: Point;
  /** A corner flag, such as an ownership bit or a key. */
  readonly flag?: { readonly kind: DataKind; readonly text: string };
}

/** One square of a heat map. It cannot be selected, but events can point into it. */
export interface HeatCell {
  readonly box: Rect;
  readonly kind: DataKind;
  /** From 0 to 1. */
  readonly level: number;
  readonly dirty?: number;
  /** The indices of a part that it stands for: `first` up to, but without, `end`. */
  readonly covers?: { readonly part: string; readonly first: number; readonly end: number };
}

export interface Label {
  /** The text is centred on `y`. */
  readonly at: Point;
  readonly text: string;
  readonly size: number;
  readonly align: "start" | "middle" | "end";
  readonly face: Face;
  readonly tone: "title" | "muted" | "kind" | "trusted";
  readonly kind?: DataKind;
}

/** A line or an area that nothing travels on, such as an edge of the tree. */
export interface Stroke {
  readonly path: string;
  readonly look: "edge" | "area";
  readonly kind: DataKind;
  readonly strong?: boolean;
  /** It lights up when this block has passed its check. */
  readonly proves?: Place;
}

/** A connection between two parts, along which blocks travel. */
export interface Wire {
  readonly from: string;
  readonly to: string;
  readonly points: readonly Point[];
  /** A `stub` joins a unit to its part's inner bus; its first point is on the unit. */
  readonly look: "trace" | "stub" | "bus" | "probe";
}

export interface Hub extends Point {
  /** Where a wire from above comes down, if something stands over the hub. */
  readonly laneX?: number;
}

export interface Figure {
  readonly panels?: readonly Panel[];
  readonly cells?: readonly Cell[];
  readonly heat?: readonly HeatCell[];
  readonly labels?: readonly Label[];
  readonly strokes?: readonly Stroke[];
  readonly wires?: readonly Wire[];
  /** Any other SVG, each with a key. It is painted above the panels and below the cells. */
  readonly art?: readonly ReactElement[];
  /** Where wires from other parts end. Without it they end at the part's edge. */
  readonly hub?: Hub;
}

export type WholeFigure = Required<Omit<Figure, "hub">>;

export function merge(figures: readonly Figure[]): WholeFigure {
  return {
    panels: figures.flatMap((figure) => figure.panels ?? []),
    cells: figures.flatMap((figure) => figure.cells ?? []),
    heat: figures.flatMap((figure) => figure.heat ?? []),
    labels: figures.flatMap((figure) => figure.labels ?? []).filter(({ text }) => text !== ""),
    strokes: figures.flatMap((figure) => figure.strokes ?? []),
    wires: figures.flatMap((figure) => figure.wires ?? []),
    art: figures.flatMap((figure) => figure.art ?? []),
  };
}

/** The squares of each cache's heat map, and of each strip, under a name for it. */
export function heatMaps(heat: readonly HeatCell[]): [string, HeatCell[]][] {
  return groups(heat, ({ covers, kind, box }) => covers?.part ?? `${kind} ${String(box.y)}`);
}

export function wholePart(part: string): Place {
  return { part, index: null };
}

export function placeKey({ part, index }: Place): string {
  return index === null ? part : `${part}:${String(index)}`;
}
