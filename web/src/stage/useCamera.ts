// Zooming and panning by wheel, drag and pinch. Until the user pans, the stage follows the action.
import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { clamp, type Point, type Rect } from "./layout/geometry.ts";

export interface Camera {
  readonly zoom: number;
  /** The middle of the window, in shares of the diagram. Null follows the action. */
  readonly at: Point | null;
}

export const FOLLOWING: Camera = { zoom: 1, at: null };
const MOST_ZOOM = 4;
/** A press that moves less than this is a click. */
const SLOP = 5;

export function zoomed({ zoom, at }: Camera, factor: number): Camera {
  const next = clamp(zoom * factor, 1, MOST_ZOOM);
  return next === 1 ? FOLLOWING : { zoom: next, at };
}

const middleOf = (points: Point[]): Point => ({
  x: points.reduce((sum, { x }) => sum + x, 0) / points.length,
  y: points.reduce((sum, { y }) => sum + y, 0) / points.length,
});

const spreadOf = ([a, b]: Point[]): number => (a && b ? Math.hypot(a.x - b.x, a.y - b.y) : 1);

/** `seen` is the window, in shares of the diagram. Gives the ref for the element that shows it. */
export function useGestures(
  camera: Camera,
  seen: Rect,
  onMove: (camera: Camera) => void,
): RefObject<SVGSVGElement | null> {
  const element = useRef<SVGSVGElement>(null);
  const [pointers] = useState(() => new Map<number, Point>());
  /** Brings what was under `from` to `to`, magnified. */
  const move = useEffectEvent((from: Point, to: Point, factor: number) => {
    const box = element.current?.getBoundingClientRect();
    if (!box) return;
    const { zoom } = zoomed(camera, factor);
    if (zoom === 1 && camera.zoom > 1) return onMove(FOLLOWING);
    if (zoom === 1 && seen.width > 0.999 && seen.height > 0.999) return;
    const axis = (start: number, size: number, a: number, b: number): number =>
      start + a * size + (0.5 - b) * size * (camera.zoom / zoom);
    const x = axis(seen.x, seen.width, (from.x - box.x) / box.width, (to.x - box.x) / box.width);
    const y = axis(seen.y, seen.height, (from.y - box.y) / box.height, (to.y - box.y) / box.height);
    onMove({ zoom, at: { x, y } });
  });
  useEffect(() => {
    const svg = element.current;
    if (!svg) return;
    const stop = new AbortController();
    const options = { signal: stop.signal, passive: false };
    let dragged = false;
    svg.addEventListener(
      "wheel",
      (event) => {
        // A page that scrolls, or that is embedded in one, keeps its wheel. A pinch comes with Ctrl.
        const scrolls = document.documentElement.scrollHeight > innerHeight + 1 || window !== top;
        if (scrolls && !event.ctrlKey) return;
        event.preventDefault();
        move(event, event, 2 ** -clamp(event.deltaY / (event.ctrlKey ? 100 : 400), -0.5, 0.5));
      },
      options,
    );
    svg.addEventListener(
      "pointerdown",
      ({ pointerId, x, y, target }) => {
        dragged = false;
        const isCapture = target instanceof Element && target.closest("[data-place^='attacker:']");
        if (!isCapture) pointers.set(pointerId, { x, y });
      },
      options,
    );
    svg.addEventListener(
      "pointermove",
      ({ pointerId, x, y }) => {
        const last = pointers.get(pointerId);
        if (!last || (!dragged && Math.hypot(x - last.x, y - last.y) < SLOP)) return;
        const before = [...pointers.values()];
        const after = [...pointers.set(pointerId, { x, y }).values()];
        dragged = true;
        move(middleOf(before), middleOf(after), spreadOf(after) / spreadOf(before));
      },
      options,
    );
    for (const end of ["pointerup", "pointercancel"] as const)
      addEventListener(end, ({ pointerId }) => pointers.delete(pointerId), options);
    svg.addEventListener("click", (event) => dragged && event.stopPropagation(), {
      ...options,
      capture: true,
    });
    return () => stop.abort();
  }, [pointers]);
  return element;
}
