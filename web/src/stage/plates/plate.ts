// A plate is a figure that stands in for the machine: a close-up, a sequence diagram, a drain's
// lanes. Like the machine's figures it is plain data, laid out by pure functions.
import type { DataKind } from "../../client/protocol/index.ts";
import type { Label } from "../figure.ts";
import type { Point, Rect } from "../layout/geometry.ts";

/** What the user can point at. Marks with the same `value` light up together. */
export interface Pointable {
  readonly value: string;
  /** For a screen reader. */
  readonly name: string;
  /** Where it came from. */
  readonly origin: string;
  /** The part of the machine that holds it. */
  readonly part?: string | undefined;
  readonly secret?: boolean | undefined;
  /** The attack that a click makes. */
  readonly attack?: string | undefined;
}

/** A named value, a unit that computes, or a verdict. */
export interface Chip {
  readonly box: Rect;
  readonly look: "value" | "faint" | "empty" | "unit" | "good" | "bad";
  readonly kind: DataKind;
  /** A unit's or a verdict's is the larger line; a value's is the smaller. */
  readonly title: string;
  readonly text: string;
  readonly changed?: boolean | undefined;
  /** It is at work, or in use, at this step. */
  readonly active?: boolean | undefined;
  readonly pointable?: Pointable | undefined;
}

export interface Byte {
  readonly box: Rect;
  readonly hex: string;
  readonly letter: string | null;
  readonly changed: boolean;
  readonly attack?: string | undefined;
}

export interface ByteRow {
  readonly kind: DataKind;
  readonly bytes: readonly Byte[];
  readonly faint?: boolean | undefined;
  /** It is this step's result. */
  readonly active?: boolean | undefined;
  readonly pointable: Pointable;
}

export interface Line {
  readonly points: readonly Point[];
  readonly kind: DataKind;
  readonly look: "arrow" | "rule" | "faint" | "cut";
  readonly active?: boolean | undefined;
}

/** An area on one side of the trust boundary. It is the union of its boxes, drawn as `path` if it has one. */
export interface Zone {
  readonly boxes: readonly Rect[];
  readonly trusted: boolean;
  readonly path?: string;
  /** It has no outline, as words cross its edges. */
  readonly open?: boolean;
}

/** A plain coloured box: a request, or a held completion. */
export interface Tile {
  readonly box: Rect;
  readonly kind: DataKind;
  readonly faint?: boolean;
}

export interface Marks {
  readonly zones?: readonly Zone[];
  readonly chips?: readonly Chip[];
  readonly rows?: readonly ByteRow[];
  readonly lines?: readonly Line[];
  readonly tiles?: readonly Tile[];
  readonly labels?: readonly Label[];
}

export interface Plate extends Required<Marks> {
  readonly bounds: Rect;
  /** Pixels to a unit. */
  readonly scale: number;
  /** All of it in words. */
  readonly description: string;
}

export function mergeMarks(all: readonly Marks[]): Required<Marks> {
  return {
    zones: all.flatMap(({ zones = [] }) => zones),
    chips: all.flatMap(({ chips = [] }) => chips),
    rows: all.flatMap(({ rows = [] }) => rows),
    lines: all.flatMap(({ lines = [] }) => lines),
    tiles: all.flatMap(({ tiles = [] }) => tiles),
    labels: all.flatMap(({ labels = [] }) => labels).filter(({ text }) => text !== ""),
  };
}

/** A strip of a plate, which knows its height before it is placed. */
export interface Band {
  readonly height: number;
  readonly draw: (y: number) => Marks;
}

export function stacked(bands: readonly Band[], gap = 0): Band {
  return {
    height: bands.reduce((sum, { height }) => sum + height + gap, bands.length > 0 ? -gap : 0),
    draw: (top) => {
      let y = top;
      return mergeMarks(bands.map(({ height, draw }) => draw((y += height + gap) - height - gap)));
    },
  };
}

export const space = (height: number): Band => ({ height, draw: () => ({}) });
