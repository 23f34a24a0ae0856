// Which part of the machine's diagram is on screen.
import { wholePart } from "../figure.ts";
import type { Story } from "../story.ts";
import { locate } from "./anchors.ts";
import type { Diagram } from "./diagram.ts";
import {
  around,
  centre,
  clamp,
  inset,
  union,
  type Point,
  type Rect,
  type Size,
} from "./geometry.ts";

/** The window of a size about a point, moved to lie within the diagram. */
export function windowAt({ bounds }: Diagram, size: Size, { x, y }: Point): Rect {
  const within = (at: number, seen: number, all: number): number =>
    clamp(at, seen / 2, all - seen / 2);
  return around(
    { x: within(x, size.width, bounds.width), y: within(y, size.height, bounds.height) },
    size,
  );
}

/** What the step is about, the most important first. Words, commands and results are about the parts shown. */
export function actionOf(diagram: Diagram, { event }: Story, shows: readonly string[]): Rect[] {
  const isWords =
    !event || event.kind === "end" || (event.kind === "command" && event.label === "");
  const [shown, own] = [shows.map(wholePart), isWords ? [] : [event.at, event.from, event.block]];
  const isComment = event?.kind === "command" || (event?.kind === "result" && !event.check);
  const places = isComment ? [...shown, ...own] : [...own, ...shown];
  return places.flatMap((place) => (place && locate(diagram, place)?.box) ?? []);
}

/** The middle of as many of the boxes as fit in a window together. */
export function following(boxes: readonly Rect[], size: Size): Point {
  const fits = ({ width, height }: Rect): boolean => width <= size.width && height <= size.height;
  const [first, ...rest] = boxes.map((box) => inset(box, -12));
  if (!first) return { x: 0, y: 0 };
  return centre(
    rest.reduce((soFar, box) => (fits(union(soFar, box)) ? union(soFar, box) : soFar), first),
  );
}
