// The strip between chip and devices: the buses' names, the attacker, and what the strip means.
import { merge, type Figure, type Wire } from "../figure.ts";
import type { Part } from "../parts/part.ts";
import { label } from "../shapes/label.ts";
import { centre, clamp, rect, right, type Point, type Rect } from "./geometry.ts";

export interface Bus {
  readonly wire: Wire;
  readonly names: readonly string[];
}

const PROBE = 18;
const WORDINGS = [
  "OFF CHIP · THE ATTACKER SEES AND CHANGES ALL OF THIS",
  "OFF CHIP · OPEN TO THE ATTACKER",
  "OFF CHIP · UNTRUSTED",
  "OFF CHIP",
];

/** A bus's points run from its device up to the chip. */
function foot({ wire }: Bus): Point {
  return wire.points[0] ?? { x: 0, y: 0 };
}

function busName(bus: Bus, buses: readonly Bus[], gap: Rect): Figure {
  const x = Math.max(...bus.wire.points.map((point) => point.x)) + 9;
  const next = buses.map((other) => foot(other).x).filter((other) => other > x);
  const room = rect(x, gap.y, Math.min(right(gap), ...next) - x - 4, gap.height);
  return { labels: [label(room, bus.names)] };
}

/** A probe from the box to the bus, and on down the bus to its device. */
function probe(part: Part, box: Rect, bus: Bus): Wire {
  const { y } = centre(box);
  const points = [{ x: right(box), y }, { x: foot(bus).x, y }, foot(bus)];
  return { from: part.id, to: bus.wire.from, points, look: "probe" };
}

/** The gap's parts stand left of the first bus, and its heading takes what they leave. */
export function furnishGap(parts: readonly Part[], buses: readonly Bus[], gap: Rect): Figure {
  const height = clamp(gap.height - 12, 18, 28);
  const crossings = buses.flatMap(({ wire }) => wire.points.map(({ x }) => x));
  let edge = Math.min(right(gap), ...crossings) - PROBE;
  const figures = parts.map((part) => {
    const width = Math.min(part.share.min ?? 0, edge - gap.x);
    const box = rect(edge - width, centre(gap).y - height / 2, width, height);
    edge -= width + PROBE;
    const bus = buses.find(({ wire }) => wire.from === part.link?.to);
    return merge([part.draw(box), { wires: bus ? [probe(part, box, bus)] : [] }]);
  });
  const room = rect(gap.x + 8, gap.y, edge - gap.x, gap.height);
  return merge([
    { labels: [label(room, WORDINGS, { face: "caps", tone: "kind", kind: "attack" })] },
    ...figures,
    ...buses.map((bus) => busName(bus, buses, gap)),
  ]);
}
