import type { DriveCell } from "../../../client/protocol/index.ts";
import type { Cell } from "../../figure.ts";
import type { Rect } from "../../layout/geometry.ts";

const TONES = { erased: "empty", untouched: "idle", written: "filled", stale: "filled" } as const;

/** `name` says where the cell is, for screen readers and the tooltip. */
export function driveCell(cell: DriveCell, box: Rect, name: string, stale = "stale"): Cell {
  const { place, label, value, data, state, tampered } = cell;
  const holds = state === "erased" ? "erased" : `${label} ${value}`.trim();
  return {
    place,
    box,
    name: `${name}: ${holds}`,
    kind: state === "stale" ? "control" : data,
    tone: TONES[state],
    label,
    value,
    tampered,
    ...(state === "stale" && { flag: { kind: "control", text: stale } }),
  };
}
