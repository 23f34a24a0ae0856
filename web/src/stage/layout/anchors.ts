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
  readonly via?: Point | undefined;
}

/** The place's own cell; else its square of a heat map, its part, or the part that holds that. */
export function locate(diagram: Diagram, place: Place): Anchor | null {
  const { part, index } = place;
  if (index !== null) {
    const cell = diagram.cells.find((candidate) => placeKey(candidate.place) === placeKey(place));
    const square = diagram.heat.find(
      ({ covers }) => covers?.part === part && covers.first <= index && index < covers.end,
    );
    const box = (cell ?? square)?.box;
    if (box) return { place, box, isBlock: true, via: cell?.via };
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

/** The wires on the way, each with its points in the direction of travel. */
function wiresBetween(wires: readonly Wire[], start: string, goal: string): Wire[] {
  const ways = new Map<string, Wire[]>([[start, []]]);
  // A map's iterator also visits what is added meanwhile, so this is a breadth-first search.
  for (const [here, way] of ways) {
    for (const wire of wires) {
      const { from, to, points } = wire;
      if (from === here && !ways.has(to)) ways.set(to, [...way, wire]);
      if (to === here && !ways.has(from)) {
        ways.set(from, [...way, { ...wire, points: [...points].reverse() }]);
      }
    }
  }
  return ways.get(goal) ?? [];
}

const LANE = 2;
const BESIDE_AISLE = 12;

/** From a point to a block's edge, along the lane above or below the block's row. */
function byLane(port: Point, box: Rect): Point[] {
  const { x } = centre(box);
  if (port.x > box.x + LANE && port.x < right(box) - LANE) {
    return [{ x: port.x, y: clamp(port.y, box.y, bottom(box)) }];
  }
  const [edge, lane] = port.y < box.y ? [box.y, box.y - LANE] : [bottom(box), bottom(box) + LANE];
  return [
    { x: port.x, y: lane },
    { x, y: lane },
    { x, y: edge },
  ];
}

function byAisle(via: Point, box: Rect): Point[] {
  const { y } = centre(box);
  if (box.x - via.x > BESIDE_AISLE) return byLane(via, box);
  return [
    { x: via.x, y },
    { x: box.x, y },
  ];
}

/** Carries a way that ends with `wire` on to the anchor. */
function extend(way: readonly Point[], wire: Wire, { place, box, isBlock, via }: Anchor): Point[] {
  const [before, port] = [way.at(-2), way.at(-1)];
  // A unit with no wire of its own is reached from the edge of the part that holds it.
  const isWired = !isBlock && [wire.from, wire.to].includes(place.part);
  if (isWired || !before || !port) return [...way];
  if (via) return [...way, { x: port.x, y: via.y }, via, ...byAisle(via, box)];
  if (wire.look === "stub" && before.x === port.x) {
    // A slot is reached straight from the inner bus.
    const { x } = centre(box);
    return [...way.slice(0, -1), { x, y: before.y }, { x, y: clamp(before.y, box.y, bottom(box)) }];
  }
  const level = before.y === port.y && port.y > box.y && port.y < bottom(box);
  const side = clamp(port.x, box.x, right(box));
  const adjacent = level && Math.abs(side - port.x) < BESIDE_AISLE;
  return [...way, ...(adjacent ? [{ x: side, y: port.y }] : byLane(port, box))];
}

/** Where the line from a box's centre towards a point leaves the box. */
function exit(box: Rect, towards: Point): Point {
  const { x, y } = centre(box);
  const [dx, dy] = [towards.x - x, towards.y - y];
  const share = 1 / Math.max(2, (2 * Math.abs(dx)) / box.width, (2 * Math.abs(dy)) / box.height);
  return { x: x + dx * share, y: y + dy * share };
}

/** Within a part the way is straight, so that a hash climbs along the tree's own edge. */
function direct(start: Rect, end: Rect): Point[] {
  return [exit(start, centre(end)), exit(end, centre(start))];
}

/** Where the way passes through a part, it turns once between the two wires. */
function joined(wires: readonly Wire[]): Point[] {
  return wires.flatMap(({ points }, index) => {
    const [last, first] = [wires[index - 1]?.points.at(-1), points[0]];
    return last && first ? [{ x: last.x, y: first.y }, ...points] : points;
  });
}

/** The attacker has a probe on every bus, so its way never leads through the chip. */
function belowChip({ gap }: Diagram, start: Rect, end: Rect): Point[] {
  const lane = bottom(gap) - 3;
  const leg = (box: Rect): Point[] =>
    [box.y < lane ? bottom(box) : box.y, lane].map((y) => ({ x: centre(box).x, y }));
  return simplify([...leg(start), ...leg(end).reverse()]);
}

/** The way from one place to another; empty if either is nowhere on the stage. */
export function route(diagram: Diagram, from: Place, to: Place): Point[] {
  const [start, end] = [locate(diagram, from), locate(diagram, to)];
  if (!start || !end || start.box === end.box) return [];
  const wires = wiresBetween(diagram.wires, terminalOf(diagram, from), terminalOf(diagram, to));
  const crossesChip = wires.some(({ look }) => look === "bus");
  if (crossesChip && [from.part, to.part].includes("attacker"))
    return belowChip(diagram, start.box, end.box);
  const [first, last] = [wires[0], wires.at(-1)];
  if (!first || !last) return start.isBlock && end.isBlock ? direct(start.box, end.box) : [];
  const outward = extend(joined(wires), last, end);
  return simplify(extend(outward.reverse(), first, start).reverse());
}
