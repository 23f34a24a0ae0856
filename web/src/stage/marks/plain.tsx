// Marks that only show: they take no clicks and have no state.
import type { ReactElement } from "react";
import type { Label, Wire } from "../figure.ts";
import type { Point } from "../layout/geometry.ts";
import { roundedPath } from "../layout/wires.ts";

export function LabelMark({ label }: { readonly label: Label }): ReactElement {
  return (
    <text
      className="stage-label"
      data-tone={label.tone}
      data-face={label.face}
      data-kind={label.kind}
      {...label.at}
      fontSize={label.size}
      textAnchor={label.align}
    >
      {label.text}
    </text>
  );
}

export function WireMark({ wire }: { readonly wire: Wire }): ReactElement {
  if (wire.look !== "probe") {
    const path = roundedPath(wire.points);
    return <path className="stage-wire" data-look={wire.look} d={path} />;
  }
  // Past its clip, a probe's way is the bus itself.
  const clip = wire.points[1];
  return (
    <g className="stage-wire" data-look="probe">
      <path d={roundedPath(wire.points.slice(0, 2))} />
      <circle cx={clip?.x} cy={clip?.y} r={5.5} />
    </g>
  );
}

const GLYPHS = {
  passed: "M-3,0.2L-0.9,2.4L3,-2.2",
  failed: "M-2.4,-2.4L2.4,2.4M2.4,-2.4L-2.4,2.4",
  tampered: "M1,-4.4L-2.8,0.8H-0.3L-1,4.4L2.8,-0.8H0.3Z",
};

interface BadgeProps {
  readonly at: Point;
  readonly sign: keyof typeof GLYPHS;
  readonly scale?: number;
}

/** A tick, a cross or the attacker's bolt. */
export function Badge({ at, sign, scale = 1 }: BadgeProps): ReactElement {
  return (
    <g
      className="stage-badge"
      data-sign={sign}
      transform={`translate(${[at.x, at.y].join()}) scale(${String(scale)})`}
    >
      <circle r={6.5} />
      <path d={GLYPHS[sign]} />
    </g>
  );
}
