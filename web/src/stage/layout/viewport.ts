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
  wide: { width: 720, height: 440 },
  tall: { width: 390, height: 600 },
  flat: { width: 720, height: 440 },
};

/** The least in which each shape works; only a smaller box shrinks the type. */
const LEAST: Record<Shape, Size> = {
  wide: { width: 520, height: 330 },
  tall: { width: 330, height: 430 },
  flat: { width: 480, height: 240 },
};

function shapeOf({ width, height }: Size): Shape {
  if (width < height * 0.9 || (width < LEAST.wide.width && height >= 380)) return "tall";
  return height < 350 ? "flat" : "wide";
}

export function viewportFor(pixels: Size): Viewport {
  const shape = shapeOf(pixels);
  const ratio = ({ width, height }: Size): number =>
    Math.min(pixels.width / width, pixels.height / height);
  // Some of a large box goes to detail, and most of it to larger type.
  const magnified = Math.max(1, ratio(ROOMY[shape])) ** 0.85;
  const scale = Math.min(magnified, ratio(LEAST[shape]));
  return { shape, scale, width: pixels.width / scale, height: pixels.height / scale };
}
