// The strip between chip and devices: the buses' names, the attacker, and what the strip means.
import { sort, sum } from "d3";
import { merge, type Figure, type Wire } from "../figure.ts";
import type { Part } from "../parts/part.ts";
import { label } from "../shapes/label.ts";
import { arrange, centre, clamp, rect, right, type Rect } from "./geometry.ts";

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
  const x = crossing(bus, gap);
  const points = [{ x: clamp(x, box.x, right(box)), y }, { x, y }, ...down];
  return { from: part.id, to: bus.wire.from, points, look: "probe" };
}

/** The gap's parts stand beside the first bus, on its left if they fit; the words take the rest. */
export function furnishGap(parts: readonly Part[], buses: readonly Bus[], gap: Rect): Figure {
  const [first = right(gap), second = right(gap)] = sort(buses.map((bus) => crossing(bus, gap)));
  const needed = sum(parts, ({ share }) => share.min ?? 0);
  const [before, after] = [first - PROBE - gap.x, second - first - 2 * PROBE];
  const onLeft = before >= Math.min(needed, after);
  const width = Math.min(needed, onLeft ? before : after);
  const height = clamp(gap.height - 12, 18, 28);
  const x = onLeft ? first - PROBE - width : first + PROBE;
  const shelf = rect(x, centre(gap).y - height / 2, width, height);
  const figures = arrange(shelf, "across", 6, parts, ({ share }) => share).map(([part, box]) => {
    const bus = buses.find(({ wire }) => wire.from === part.link?.to);
    return merge([part.draw(box), { wires: bus ? [probe(part, box, bus, gap)] : [] }]);
  });
  const room = rect(gap.x + 8, gap.y, Math.min(x, first) - gap.x - PROBE, gap.height);
  const named = buses.filter((bus) => onLeft || crossing(bus, gap) !== first);
  return merge([
    { labels: [label(room, WORDINGS, { face: "caps", tone: "kind", kind: "attack" })] },
    ...figures,
    ...named.map((bus) => busName(bus, buses, gap)),
  ]);
}
