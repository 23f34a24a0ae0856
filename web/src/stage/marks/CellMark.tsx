import { memo, type ReactElement } from "react";
import type { Cell } from "../figure.ts";
import { centre, right, type Rect } from "../layout/geometry.ts";
import { cellText } from "../shapes/cellText.ts";
import { targetProps, type TargetState } from "./target.ts";

interface Props extends TargetState {
  readonly cell: Cell;
}

const STATES = ["dirty", "tampered", "outdated"] as const;

export function cornerRadius({ box, round }: Pick<Cell, "box" | "round">): number {
  const side = Math.min(box.width, box.height);
  return round ? side / 2 : Math.min(4, side / 5);
}

/** A folded corner: top right for a dirty slot, top left for a flag. */
export function cornerPath(box: Rect, side: "left" | "right"): string {
  const size = Math.min(9, box.height * 0.6, box.width * 0.6);
  const [x, reach] = side === "left" ? [box.x, size] : [right(box), -size];
  return `M${[x, box.y].join()}h${String(reach)}L${[x, box.y + size].join()}Z`;
}

function Words({ cell }: { readonly cell: Cell }): ReactElement | null {
  const { label, value, stacked, size, pressedTo } = cellText(cell);
  if (label === "" && value === "") return null;
  const { x, y } = centre(cell.box);
  if (label === "" || value === "") {
    return (
      <text x={x} y={y} fontSize={size} textLength={pressedTo} lengthAdjust="spacingAndGlyphs">
        {label + value}
      </text>
    );
  }
  return (
    <text x={x} y={stacked ? y - (size + 1) / 2 : y} fontSize={size}>
      <tspan className="stage-cell-name">{label}</tspan>
      {/* Keeps the two words apart for assistive software. */}
      <tspan fontSize={0}> </tspan>
      <tspan {...(stacked ? { x, dy: size + 1 } : { dx: 5 })}>{value}</tspan>
    </text>
  );
}

function CellDrawing({ cell, ...state }: Props): ReactElement {
  const states = STATES.filter((name) => cell[name]);
  const name = [cell.name, ...states, ...(cell.flag ? [cell.flag.text] : [])].join(", ");
  // Voice control goes by what is drawn, which may be only the start of the value.
  const { label, value } = cellText(cell);
  const spoken =
    value === "" || value === cell.value ? name : `${name}, shown as ${`${label} ${value}`.trim()}`;
  return (
    <g
      className="stage-cell"
      data-kind={cell.kind}
      data-tone={cell.tone}
      data-state={[...states, ...(cell.onPath ? ["on-path"] : [])].join(" ") || undefined}
      {...targetProps({ ...cell, name: spoken }, state)}
    >
      <title>{name}</title>
      <rect {...cell.box} rx={cornerRadius(cell)} />
      {cell.dirty && <path className="stage-corner" d={cornerPath(cell.box, "right")} />}
      {cell.flag && (
        <path
          className="stage-corner"
          data-kind={cell.flag.kind}
          d={cornerPath(cell.box, "left")}
        />
      )}
      <Words cell={cell} />
    </g>
  );
}

/** For plain data, all the way down. */
function areEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  const fields = Object.keys(a) as (keyof typeof a)[];
  return (
    fields.length === Object.keys(b).length &&
    fields.every((field) => field in b && areEqual(a[field], b[field]))
  );
}

/** Every frame makes its cells anew, but a step changes few of them. */
export const CellMark = memo(CellDrawing, areEqual);
