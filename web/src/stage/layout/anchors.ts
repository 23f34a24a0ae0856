// Finds any place on the stage, and the way between two places along the wires.
import type { Place } from "../../client/protocol/index.ts";
import { placeKey, wholePart, type Wire } from "../figure.ts";
import type { Diagram } from "./diagram.ts";
import { bottom, centre, clamp, right, type Point, type Rect } from "./geometry.ts";
import { simplify } from "./wires.ts";

export interface Anchor {
  /** What is drawn for the place: itself, or the part that it falls back to. */
  readonly place: Place;
  readonly box: Rect;
  /** False for a part as a whole. */
  readonly isBlock: boolean;
}

/** The place's own cell; else its square of a heat map, its part, or the part that holds that. */
export function locate(diagram: Diagram, place: Place): Anchor | null {
  const { part, index } = place;
  if (index !== null) {
    const block =
      diagram.cells.find((cell) => placeKey(cell.place) === placeKey(place)) ??
      diagram.heat.find(
        ({ covers }) => covers?.part === part && covers.first <= index && index < covers.end,
      );
    if (block) return { place, box: block.box, isBlock: true };
  }
  const panel = diagram.panels.find((candidate) => candidate.place.part === part);
  if (panel) return { place: panel.place, box: panel.box, isBlock: panel.look === "region" };
  const holder = diagram.holders.get(part);
  return holder === undefined || holder === part ? null : locate(diagram, wholePart(holder));
}

/** The part at which a place joins the wires. */
function terminalOf({ wires, holders }: Diagram, { part }: Place): string {
  const wired = wires.some(({ from, to }) => from === part || to === part);
  return wired ? part : (holders.get(part) ?? part);
}

/** The points of each wire on the way, in the direction of travel. */
function wiresBetween(wires: readonly Wire[], start: string, goal: string): Point[][] {
  const ways = new Map<string, Point[][]>([[start, []]]);
  // A map's iterator also visits what is added meanwhile, so this is a breadth-first search.
  for (const [here, way] of ways) {
    for (const { from, to, points } of wires) {
      if (from === here && !ways.has(to)) ways.set(to, [...way, [...points]]);
      if (to === here && !ways.has(from)) ways.set(from, [...way, [...points].reverse()]);
    }
  }
  return ways.get(goal) ?? [];
}

const LANE = 2;

/** From a wire's end to a block's edge, along the lane beside the block's row. */
function approach(port: Point, { box, isBlock }: Anchor): Point[] {
  if (!isBlock) return [];
  const { x, y } = centre(box);
  if (port.x > box.x + LANE && port.x < right(box) - LANE) {
    return [{ x: port.x, y: clamp(port.y, box.y, bottom(box)) }];
  }
  const [edge, lane] = port.y < y ? [box.y, box.y - LANE] : [bottom(box), bottom(box) + LANE];
  return [
    { x: port.x, y: lane },
    { x, y: lane },
    { x, y: edge },
  ];
}

/** Between two places in one part. */
function direct(start: Anchor, end: Anchor): Point[] {
  const [from, to] = [centre(start.box), centre(end.box)];
  const port = { x: from.x, y: to.y < from.y ? start.box.y : bottom(start.box) };
  return [port, ...approach(port, { ...end, isBlock: true })];
}

/** A right-angled line from one place to another; empty if either is nowhere on the stage. */
export function route(diagram: Diagram, from: Place, to: Place): Point[] {
  const [start, end] = [locate(diagram, from), locate(diagram, to)];
  if (!start || !end || start.box === end.box) return [];
  const legs = wiresBetween(diagram.wires, terminalOf(diagram, from), terminalOf(diagram, to));
  const points: Point[] = [];
  for (const point of legs.flat()) {
    const last = points.at(-1);
    // Where the way passes through a part, it turns once between the two wires.
    points.push(...(last ? [{ x: last.x, y: point.y }] : []), point);
  }
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return simplify(direct(start, end));
  return simplify([...approach(first, start).reverse(), ...points, ...approach(last, end)]);
}
