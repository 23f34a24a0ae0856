// The two sides of the trust boundary, as every plate names them.
import type { Side } from "../../client/protocol/index.ts";
import type { Label } from "../figure.ts";
import { cutLeft, inset, type Rect, rect } from "../layout/geometry.ts";
import { shorten, TITLE } from "../layout/text.ts";
import { label, labelBox } from "../shapes/label.ts";

export const HEADING = 24;
export const PADDING = 10;

const NAMES: Record<Side | "outside", string[]> = {
  chip: ["PROCESSOR · TRUSTED"],
  attacker: ["THE ATTACKER · OFF CHIP", "ATTACKER"],
  drive: ["INSIDE THE DRIVE · OFF CHIP"],
  outside: [
    "OFF CHIP · THE ATTACKER SEES AND CHANGES ALL OF THIS",
    "OFF CHIP · OPEN TO THE ATTACKER",
    "OFF CHIP",
  ],
};

/** A zone's name at its top left, and a remark at its top right. */
export function headingOf(side: keyof typeof NAMES, zone: Rect, remark = ""): Label[] {
  const box = inset(rect(zone.x, zone.y + 2, zone.width, HEADING - 4), PADDING, 0);
  const tone = side === "chip" ? "trusted" : "kind";
  const name = label(box, NAMES[side], { face: "caps", tone, kind: "attack" });
  const [, rest] = cutLeft(box, labelBox(name).width + 14);
  return [
    name,
    label(rest, [shorten(remark, rest.width, TITLE)], { align: "end", tone: "title", size: TITLE }),
  ];
}
