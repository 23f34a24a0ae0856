import type { ReactElement } from "react";
import type { Diagram } from "../layout/diagram.ts";
import { around, centre, right } from "../layout/geometry.ts";
import { SMALL, textWidth } from "../layout/text.ts";
import { cornerPath } from "./CellMark.tsx";
import { Badge } from "./plain.tsx";

const MEANINGS = [
  ["tampered", "tampered"],
  ["outdated", "newer on chip"],
  ["dirty", "dirty"],
] as const;
const HEADING_WIDTH = 150;
const SWATCH = { width: 14, height: 11 };

/** Explains those marks that are on the stage now, as far as the chip's heading leaves room. */
export function Legend({ diagram }: { readonly diagram: Diagram }): ReactElement {
  const { chipHeading, cells } = diagram;
  const { y } = centre(chipHeading);
  const entries: ReactElement[] = [];
  let edge = right(chipHeading);
  for (const [state, text] of MEANINGS) {
    const x = edge - textWidth(text);
    if (!cells.some((cell) => cell[state]) || x - 20 < chipHeading.x + HEADING_WIDTH) continue;
    edge = x - 28;
    const swatch = around({ x: x - 11, y }, SWATCH);
    entries.push(
      <g key={state}>
        {state === "tampered" ? (
          <Badge at={centre(swatch)} sign="tampered" />
        ) : (
          <g className="stage-cell" data-kind="control" data-tone="filled" data-state={state}>
            <rect {...swatch} rx={2} />
            {state === "dirty" && <path className="stage-corner" d={cornerPath(swatch, "right")} />}
          </g>
        )}
        <text className="stage-label" data-tone="muted" x={x} y={y} fontSize={SMALL}>
          {text}
        </text>
      </g>,
    );
  }
  return <g className="stage-inert">{entries}</g>;
}
