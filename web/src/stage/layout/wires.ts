// Right-angled lines: the wire between two boxes, and paths made of wires.
import { path, pairs } from "d3";
import { bottom, centre, clamp, right, type Point, type Rect } from "./geometry.ts";

export interface Terminal {
  readonly box: Rect;
  readonly hub?: Point | undefined;
}

const near = (a: number, b: number): boolean => Math.abs(a - b) < 0.01;
const flipPoint = ({ x, y }: Point): Point => ({ x: y, y: x });

function flip({ box, hub }: Terminal): Terminal {
  return {
    box: { ...flipPoint(box), width: box.height, height: box.width },
    hub: hub && flipPoint(hub),
  };
}

/** From a box to one below it: straight if they face each other, else with a jog between them. */
function downwards(upper: Terminal, lower: Terminal): Point[] {
  const shared =
    (Math.max(upper.box.x, lower.box.x) + Math.min(right(upper.box), right(lower.box))) / 2;
  const wanted = upper.hub?.x ?? lower.hub?.x ?? shared;
  const xOn = ({ box, hub }: Terminal): number => {
    const margin = Math.min(8, box.width / 2);
    return hub?.x ?? clamp(wanted, box.x + margin, right(box) - margin);
  };
  const jog = (bottom(upper.box) + lower.box.y) / 2;
  return simplify([
    { x: xOn(upper), y: upper.hub?.y ?? bottom(upper.box) },
    { x: xOn(upper), y: jog },
    { x: xOn(lower), y: jog },
    { x: xOn(lower), y: lower.hub?.y ?? lower.box.y },
  ]);
}

export function connect(from: Terminal, to: Terminal): Point[] {
  if (bottom(from.box) <= to.box.y) return downwards(from, to);
  if (bottom(to.box) <= from.box.y) return downwards(to, from).reverse();
  if (centre(from.box).x > centre(to.box).x) return connect(to, from).reverse();
  return downwards(flip(from), flip(to)).map(flipPoint);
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
