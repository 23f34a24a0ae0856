import { groups } from "d3";
import type { ReactElement } from "react";
import type { HeatCell } from "../figure.ts";
import { bottom, type Rect } from "../layout/geometry.ts";

const SHADES = 16;

/** One line in a million must still show, so shades start a little above nothing. */
function shade({ level }: HeatCell): number {
  return 0.12 + (0.76 * Math.round(SHADES * Math.sqrt(level))) / SHADES;
}

function dirtyPart({ box, dirty = 0 }: HeatCell): Rect {
  const height = Math.max(0.75, dirty * box.height);
  return { ...box, y: bottom(box) - height, height };
}

const brief = (length: number): string => String(Math.round(length * 100) / 100);

function outline({ x, y, width, height }: Rect): string {
  return `M${brief(x)} ${brief(y)}h${brief(width)}v${brief(height)}h${brief(-width)}z`;
}

const outlines = (squares: readonly HeatCell[]): string =>
  squares.map(({ box }) => outline(box)).join("");

/** One path for each shade: an element for each square would cost more than the rest of the stage. */
export function HeatMap({ squares }: { readonly squares: readonly HeatCell[] }): ReactElement {
  const filled = squares.filter(({ level }) => level > 0);
  const dirty = squares.filter((square) => square.dirty).map(dirtyPart);
  return (
    <g className="stage-heat" data-kind={squares[0]?.kind}>
      <path d={outlines(squares)} />
      {groups(filled, shade).map(([opacity, alike]) => (
        <path
          key={opacity}
          className="stage-heat-level"
          d={outlines(alike)}
          fillOpacity={opacity}
        />
      ))}
      <path className="stage-heat-dirty" d={dirty.map(outline).join("")} />
    </g>
  );
}
