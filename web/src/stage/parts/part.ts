import type { Frame, Place } from "../../client/protocol/index.ts";
import type { Cell, Figure } from "../figure.ts";
import type { Point, Rect, Share } from "../layout/geometry.ts";

/** `tall` stacks the chip's parts, for a phone; `flat` puts them in one row, for a low box. */
export type Shape = "wide" | "tall" | "flat";

/** What a lesson's scene is concerned with. */
export interface Attention {
  /** The parts that it has come to so far. Others that can be left out, are. */
  readonly introduced?: readonly string[] | undefined;
  /** The parts that this scene uses. The others fade. */
  readonly involved?: readonly string[] | undefined;
}

export interface Scene extends Attention {
  readonly selection?: Place | null;
  /** Idle blocks are drawn too. */
  readonly detailed?: boolean;
  readonly frame: Frame;
  readonly shape: Shape;
  /** The parts that a lesson speaks of or the user has selected. They should not be folded away. */
  readonly watched: readonly string[];
}

/**
 * `compute` is the core and its caches, `chip` the rest of the processor, `gap` the strip that the
 * buses cross, and `off-chip` all that lies below it.
 */
export type Zone = "compute" | "chip" | "gap" | "off-chip";

/** One box of the block diagram. */
export interface Part {
  /** The `Place.part` of its outermost panel. */
  readonly id: string;
  readonly zone: Zone;
  /** Its name, then ever shorter forms. */
  readonly titles: readonly string[];
  /** Its claim on its zone's width. A `grow` of 1 is an ordinary part's. */
  readonly share: Share;
  /** The height that it would like. Parts on the chip, and all on a tall stage, get it if there is room. */
  readonly height?: number;
  /** Off chip, the height beyond which it has nothing more to show. The chip gets the rest. */
  readonly enough?: number | undefined;
  /** The part towards the core to which it is wired. A wire that leaves the chip is a bus. */
  readonly link?: { readonly to: string; readonly names?: readonly string[] };
  /** Other `Place.part`s that lie in it, and fall back to its box when they are not drawn. */
  readonly holds?: readonly string[];
  /** Drawn as a small box with only its name. */
  readonly folded?: boolean;
  /** `inlet` is the hub from which its link comes, if there is one: keep text out of its way. */
  readonly draw: (box: Rect, inlet?: Point) => Figure;
}

/** What one engine adds to the stage. Each hook returns nothing when the engine is absent. */
export interface StageModule {
  readonly parts?: (scene: Scene) => readonly Part[];
  /** Changes any part before layout, for instance to fold it or give it more room. */
  readonly adjust?: (part: Part, scene: Scene) => Part;
  /** Changes any cell before it is painted, for instance to set its `flag`. */
  readonly decorate?: (cell: Cell, scene: Scene) => Cell;
  /** The ids of the panels that have no power. They go dark, with all that is in them. */
  readonly unpowered?: (scene: Scene) => readonly string[];
}
