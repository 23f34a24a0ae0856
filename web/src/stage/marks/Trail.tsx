import type { ReactElement } from "react";
import type { DataKind } from "../../client/protocol/index.ts";
import type { Point } from "../layout/geometry.ts";
import { length, roundedPath } from "../layout/wires.ts";
import { useEntrance } from "./motion.ts";

interface Props {
  readonly points: readonly Point[];
  readonly kind: DataKind;
  readonly duration: number;
}

const DRAW = [
  { strokeDasharray: "1 1", strokeDashoffset: 1 },
  { strokeDasharray: "1 1", strokeDashoffset: 0 },
];
export const ARRIVE = [{ opacity: 0 }, { opacity: 0, offset: 0.85 }, { opacity: 1 }];

/** The way that a block took: a dot where it set out, an arrow where it arrived. */
export function Trail({ points, kind, duration }: Props): ReactElement | null {
  const line = useEntrance<SVGGElement>(DRAW, duration);
  const head = useEntrance<SVGPathElement>(ARRIVE, duration);
  const [start, before, end] = [points[0], points.at(-2), points.at(-1)];
  if (!start || !before || !end) return null;
  const path = roundedPath(points);
  const degrees = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  // On a very short last leg the arrow reaches into the block rather than back past the corner.
  const overshoot = Math.max(2, 6 - length(before, end));
  return (
    <g className="stage-trail" data-kind={kind}>
      <g ref={line}>
        <path className="stage-trail-casing" d={path} pathLength={1} />
        <path className="stage-trail-line" d={path} pathLength={1} />
      </g>
      <circle cx={start.x} cy={start.y} r={3.5} />
      <path
        ref={head}
        className="stage-trail-head"
        d={`M${String(overshoot)},0l-7.5,-5v10Z`}
        transform={`translate(${[end.x, end.y].join()}) rotate(${String(degrees)})`}
      />
    </g>
  );
}
