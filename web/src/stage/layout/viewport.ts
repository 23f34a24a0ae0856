import type { Shape } from "../parts/part.ts";
import type { Size } from "./geometry.ts";

/** The stage's size in its own units. */
export interface Viewport extends Size {
  readonly shape: Shape;
  /** Pixels to a unit. */
  readonly scale: number;
}

/** The size at which each shape has room for everything; a larger box magnifies it. */
const ROOMY: Record<Shape, Size> = {
  wide: { width: 620, height: 420 },
  tall: { width: 390, height: 600 },
  flat: { width: 720, height: 440 },
};

/** The least in which each shape works. A smaller box shows a window on it, and never smaller type. */
const LEAST: Record<Shape, Size> = {
  wide: { width: 520, height: 330 },
  tall: { width: 330, height: 430 },
  flat: { width: 480, height: 240 },
};
/** What each engine beyond memory adds to that. */
const EXTRA: Record<Shape, Size> = {
  wide: { width: 45, height: 30 },
  tall: { width: 10, height: 130 },
  flat: { width: 70, height: 50 },
};

function shapeOf({ width, height }: Size): Shape {
  if (width < height * 0.9 || width < LEAST.flat.width) return "tall";
  return height < 350 ? "flat" : "wide";
}

export function viewportFor(pixels: Size, zoom = 1, extras = 0): Viewport {
  const shape = shapeOf(pixels);
  const roomy = extras > 0 && shape === "wide" ? ROOMY.flat : ROOMY[shape];
  const least = (side: keyof Size): number => LEAST[shape][side] + extras * EXTRA[shape][side];
  const ratio = (side: keyof Size): number => pixels[side] / Math.max(roomy[side], least(side));
  // Some of a large box goes to detail, and most of it to larger type. Zoom gives half to each.
  const magnified = Math.max(1, Math.min(ratio("width"), ratio("height"))) ** 0.85;
  const extent = (side: keyof Size): number =>
    Math.max(least(side), pixels[side] / magnified) * Math.sqrt(zoom);
  return {
    shape,
    scale: magnified * Math.sqrt(zoom),
    width: extent("width"),
    height: extent("height"),
  };
}
