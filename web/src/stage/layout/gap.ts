// The strip between chip and devices: the buses' names, the attacker, and what the strip means.
import { merge, type Figure, type Wire } from "../figure.ts";
import type { Part } from "../parts/part.ts";
import { label } from "../shapes/label.ts";
import { centre, clamp, rect, right, type Rect } from "./geometry.ts";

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

/** The index of the point below the gap's middle line. A bus runs from its device up to the chip. */
function lastBelow({ wire }: Bus, gap: Rect): number {
  return wire.points.filter(({ y }) => y > centre(gap).y).length - 1;
}

function crossing(bus: Bus, gap: Rect): number {
  return bus.wire.points[lastBelow(bus, gap)]?.x ?? gap.x;
}

function busName(bus: Bus, buses: readonly Bus[], gap: Rect): Figure {
  const x = crossing(bus, gap);
  const next = buses.map((other) => crossing(other, gap)).filter((other) => other > x);
  const after = rect(x + 9, gap.y, Math.min(right(gap), ...next) - x - 13, gap.height);
  const name = label(after, bus.names);
  const before = rect(x - 46, gap.y, 38, gap.height);
  const atEdge = name.text === "" && next.length === 0;
  return { labels: [atEdge ? label(before, bus.names, { align: "end" }) : name] };
}

/** A probe from the box to the bus, and on down the bus to its device. */
function probe(part: Part, box: Rect, bus: Bus, gap: Rect): Wire {
  const { y } = centre(box);
  const down = bus.wire.points.slice(0, lastBelow(bus, gap) + 1).reverse();
  const points = [{ x: right(box), y }, { x: crossing(bus, gap), y }, ...down];
  return { from: part.id, to: bus.wire.from, points, look: "probe" };
}

/** The gap's parts stand left of the first bus, and its heading takes what they leave. */
export function furnishGap(parts: readonly Part[], buses: readonly Bus[], gap: Rect): Figure {
  const height = clamp(gap.height - 12, 18, 28);
  const crossings = buses.map((bus) => crossing(bus, gap));
  let edge = Math.min(right(gap), ...crossings) - PROBE;
  const figures = parts.map((part) => {
    const width = Math.min(part.share.min ?? 0, edge - gap.x);
    const box = rect(edge - width, centre(gap).y - height / 2, width, height);
    edge -= width + PROBE;
    const bus = buses.find(({ wire }) => wire.from === part.link?.to);
    return merge([part.draw(box), { wires: bus ? [probe(part, box, bus, gap)] : [] }]);
  });
  const room = rect(gap.x + 8, gap.y, edge - gap.x, gap.height);
  return merge([
    { labels: [label(room, WORDINGS, { face: "caps", tone: "kind", kind: "attack" })] },
    ...figures,
    ...buses.map((bus) => busName(bus, buses, gap)),
  ]);
}
