// A step's resting picture is plain SVG. Motion only leads up to it, so it can be left out.
import { cumsum, pairs } from "d3";
import { useLayoutEffect, useRef, type RefObject } from "react";
import type { Point } from "../layout/geometry.ts";
import { length } from "../layout/wires.ts";

const FASTEST_MS = 120;
const SLOWEST_MS = 1100;

/** How long a block travels: most of the step, so that it is seen to rest. 0 is no motion. */
export function travelMs(stepMs: number): number {
  const reduced = window.matchMedia("(prefers-reduced-motion: reduce)").matches;
  return reduced || stepMs < FASTEST_MS ? 0 : Math.min(SLOWEST_MS, stepMs * 0.75);
}

/** Keyframes that carry an element along the points at an even pace, to where it rests. */
export function along(points: readonly Point[], rest: Point): Keyframe[] {
  const way = [...points, rest];
  const covered = cumsum([0, ...pairs(way, length)]);
  const total = covered.at(-1) ?? 0;
  if (total === 0) return [];
  return way.map(({ x, y }, index) => ({
    offset: (covered[index] ?? 0) / total,
    transform: `translate(${String(x - rest.x)}px, ${String(y - rest.y)}px)`,
  }));
}

/** Plays the keyframes once, when the element appears. */
export function useEntrance<Mark extends SVGElement>(
  keyframes: Keyframe[],
  duration: number,
): RefObject<Mark | null> {
  const element = useRef<Mark>(null);
  const entrance = useRef({ keyframes, duration });
  useLayoutEffect(() => {
    const { keyframes: frames, duration: time } = entrance.current;
    if (time === 0) return;
    const animation = element.current?.animate(frames, { duration: time, easing: "ease-in-out" });
    return () => animation?.cancel();
  }, []);
  return element;
}
