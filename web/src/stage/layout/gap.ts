// The strip between chip and devices: the buses' names, the attacker, and what the strip means.
import { sort, sum } from "d3";
import { merge, type Figure, type Wire } from "../figure.ts";
import type { Part } from "../parts/part.ts";
import { label, labelBox } from "../shapes/label.ts";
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

/** Each name stands after its bus, but the last may stand before it, and then its neighbour's gives way. */
function busNames(named: readonly Bus[], buses: readonly Bus[], gap: Rect, from: number): Figure {
  const crossings = buses.map((bus) => crossing(bus, gap));
  let limit = right(gap);
  const labels = sort(named, (bus) => -crossing(bus, gap)).map((bus) => {
    const x = crossing(bus, gap);
    const next = Math.min(limit, ...crossings.filter((other) => other > x));
    const after = label(rect(x + 9, gap.y, next - x - 13, gap.height), bus.names);
    if (after.text !== "" || next < right(gap)) return after;
    const start = Math.max(from, ...crossings.filter((other) => other < x)) + 9;
    const before = label(rect(start, gap.y, x - 8 - start, gap.height), bus.names, {
      align: "end",
    });
    limit = labelBox(before).x;
    return before;
  });
  return { labels };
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
    busNames(named, buses, gap, right(shelf)),
  ]);
}
