// Right-angled lines: the wire between two boxes, and paths made of wires.
import { path, pairs } from "d3";
import type { Hub } from "../figure.ts";
import {
  bottom,
  centre,
  clamp,
  inset,
  overlapArea,
  rect,
  right,
  union,
  type Point,
  type Rect,
} from "./geometry.ts";

export interface Terminal {
  readonly box: Rect;
  readonly hub?: Hub | undefined;
}

export interface Avoid {
  readonly boxes: readonly Rect[];
  readonly clearance: number;
}

const near = (a: number, b: number): boolean => Math.abs(a - b) < 0.01;
const flipPoint = ({ x, y }: Point): Point => ({ x: y, y: x });

function flipBox(box: Rect): Rect {
  return { ...flipPoint(box), width: box.height, height: box.width };
}

function flip({ box, hub }: Terminal): Terminal {
  return { box: flipBox(box), hub: hub && flipPoint(hub) };
}

/** From a box to one below it: straight if they face each other, else with a jog between them. */
function straightDown(upper: Terminal, lower: Terminal): Point[] {
  const shared =
    (Math.max(upper.box.x, lower.box.x) + Math.min(right(upper.box), right(lower.box))) / 2;
  const landing = lower.hub?.laneX ?? lower.hub?.x;
  const wanted = upper.hub?.x ?? landing ?? shared;
  const within = (box: Rect): number => clamp(wanted, box.x + 3, right(box) - 3);
  const [start, end] = [upper.hub?.x ?? within(upper.box), landing ?? within(lower.box)];
  const jog = lower.box.y - Math.min(4, (lower.box.y - bottom(upper.box)) / 2);
  return simplify([
    { x: start, y: upper.hub?.y ?? bottom(upper.box) },
    { x: start, y: jog },
    { x: end, y: jog },
    { x: end, y: lower.hub?.y ?? lower.box.y },
    ...(lower.hub ? [lower.hub] : []),
  ]);
}

/** A box round each leg of a line. */
export function legBoxes(points: readonly Point[], margin: number): Rect[] {
  return pairs(points, (a, b) => inset(union(rect(a.x, a.y, 0, 0), rect(b.x, b.y, 0, 0)), -margin));
}

export function crosses(points: readonly Point[], box: Rect): boolean {
  return legBoxes(points, 0.5).some((leg) => overlapArea(leg, box) > 0);
}

/** As `straightDown`, but round the right of any boxes in the way. */
function downwards(upper: Terminal, lower: Terminal, { boxes, clearance }: Avoid): Point[] {
  const straight = straightDown(upper, lower);
  const crossed = boxes.filter((box) => crosses(straight, box));
  if (crossed.length === 0) return straight;
  const x = Math.max(...crossed.map(right)) + clearance;
  const side = ({ box, hub }: Terminal, edge: number): Point =>
    hub ?? (x < right(box) ? { x, y: edge } : { x: right(box), y: centre(box).y });
  const [start, end] = [side(upper, bottom(upper.box)), side(lower, lower.box.y)];
  return simplify([start, { x, y: start.y }, { x, y: end.y }, end]);
}

export function connect(from: Terminal, to: Terminal, avoid: Avoid): Point[] {
  if (bottom(from.box) <= to.box.y) return downwards(from, to, avoid);
  if (bottom(to.box) <= from.box.y) return downwards(to, from, avoid).reverse();
  if (centre(from.box).x > centre(to.box).x) return connect(to, from, avoid).reverse();
  const flipped = { ...avoid, boxes: avoid.boxes.map(flipBox) };
  return downwards(flip(from), flip(to), flipped).map(flipPoint);
}

/** Drops points that lie in line with their neighbours, and so also any doubling back. */
export function simplify(points: readonly Point[]): Point[] {
  const kept: Point[] = [];
  const inLine = (a: Point | undefined, b: Point | undefined, c: Point): boolean =>
    !!a && !!b && ((near(a.x, b.x) && near(b.x, c.x)) || (near(a.y, b.y) && near(b.y, c.y)));
  for (const point of points) {
    while (inLine(kept.at(-2), kept.at(-1), point)) kept.pop();
    const last = kept.at(-1);
    if (!last || !near(last.x, point.x) || !near(last.y, point.y)) kept.push(point);
  }
  return kept;
}

export function length(a: Point, b: Point): number {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

/** SVG path data through the points, with rounded corners. */
export function roundedPath(points: readonly Point[], radius = 6): string {
  const drawn = path();
  const legs = pairs(points);
  legs.forEach(([start, end], index) => {
    if (index === 0) drawn.moveTo(start.x, start.y);
    const next = legs[index + 1]?.[1];
    if (!next) {
      drawn.lineTo(end.x, end.y);
      return;
    }
    const fitting = Math.min(radius, length(start, end) / 2, length(end, next) / 2);
    drawn.arcTo(end.x, end.y, next.x, next.y, fitting);
  });
  return drawn.toString();
}
