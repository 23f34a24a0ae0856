// Finds the spot near a target where a callout hides least.
import { range } from "d3";
import { labelBox } from "../shapes/label.ts";
import type { Diagram } from "./diagram.ts";
import {
  around,
  centre,
  clamp,
  distance,
  inset,
  overlapArea,
  union,
  type Point,
  type Rect,
  type Size,
} from "./geometry.ts";
import { legBoxes, length } from "./wires.ts";
import { heatMaps } from "../figure.ts";

interface Obstacle {
  readonly box: Rect;
  /** The cost of hiding one square unit of it. */
  readonly weight: number;
}

const CELL_WEIGHTS = { empty: 0.12, idle: 0.3, filled: 2 };
const STEP = 6;
const REACH = 20;

/** A callout may lie on a part that is not small, since it leaves the part in sight. */
export function isSmall({ width, height }: Rect): boolean {
  return width * height < 14_000;
}

function obstaclesOf({ cells, labels, heat, panels }: Diagram): Obstacle[] {
  return [
    ...cells.map(({ box, tone, onPath }) => ({ box, weight: onPath ? 4 : CELL_WEIGHTS[tone] })),
    ...labels.map((text) => ({ box: inset(labelBox(text), -2), weight: 4 })),
    ...panels.filter(({ box }) => isSmall(box)).map(({ box }) => ({ box, weight: 0.12 })),
    ...heatMaps(heat).map(([, squares]) => ({
      box: squares.map(({ box }) => box).reduce(union),
      weight: 0.25,
    })),
  ];
}

/** `keepClear` are boxes that it must not hide if it can help it; `way` is a trail. It stays in `area`. */
export function placeCallout(
  diagram: Diagram,
  size: Size,
  target: Rect,
  keepClear: readonly Rect[],
  way: readonly Point[],
  area: Rect,
): Rect {
  const aim = centre(target);
  const limits = inset(area, size.width / 2 + 2, size.height / 2 + 2);
  const stride = { x: Math.max(STEP, size.width / 12), y: Math.max(STEP / 2, size.height / 6) };
  const reach = around(aim, {
    width: 2 * REACH * stride.x + size.width,
    height: 2 * REACH * stride.y + size.height,
  });
  const obstacles = [
    ...obstaclesOf(diagram),
    ...legBoxes(way, 3).map((box) => ({ box, weight: 2.5 })),
    ...keepClear.map((box) => ({ box: inset(box, -4), weight: 30 })),
  ].filter(({ box }) => overlapArea(box, reach) > 0);
  const offsets = range(-REACH, REACH + 1);
  const spots = offsets.flatMap((across) =>
    offsets.map((down) => {
      const x = clamp(aim.x + across * stride.x, limits.x, limits.x + limits.width);
      const y = clamp(aim.y + down * stride.y, limits.y, limits.y + limits.height);
      return around({ x, y }, size);
    }),
  );
  const remoteness = (spot: Rect): number =>
    14 * distance(spot, target) + 1.5 * length(centre(spot), aim);
  let best = { spot: around(aim, size), cost: Infinity };
  const ranked = spots.map((spot) => ({ spot, away: remoteness(spot) }));
  for (const { spot, away } of ranked.sort((a, b) => a.away - b.away)) {
    if (away >= best.cost) break;
    let cost = away;
    for (const { box, weight } of obstacles) {
      cost += weight * overlapArea(spot, box);
      if (cost >= best.cost) break;
    }
    if (cost < best.cost) best = { spot, cost };
  }
  return best.spot;
}
