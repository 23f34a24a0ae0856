import type { Cell } from "../figure.ts";
import { clamp } from "../layout/geometry.ts";
import { firstFit, shorten, SMALL, textWidth } from "../layout/text.ts";

export interface CellText {
  readonly label: string;
  readonly value: string;
  readonly stacked: boolean;
  readonly size: number;
  /** The width into which the text is pressed, if it is a little too long. */
  readonly pressedTo?: number;
}

const LARGEST = 14;
/** The share of its width to which text may be pressed. */
export const SQUEEZE = 0.84;

/** As much of a cell's label and value as fits in it. */
export function cellText({ box, label = "", value = "", prefer, round, tone }: Cell): CellText {
  const room = box.height < SMALL ? 0 : box.width - (round ? 4 : 2);
  const fits = (text: string): boolean => textWidth(text, SMALL, "mono") <= room;
  const sizeFor = (text: string): number =>
    clamp(
      Math.floor(Math.min(box.height * 0.55, (room - 8) / textWidth(text, 1, "mono"))),
      SMALL,
      LARGEST,
    );
  const plain = { label: "", value: "", stacked: false, size: SMALL };
  // A hash is as good from its first four digits; other values must show that they are cut.
  const isHash = /^[0-9a-f]{5,}$/.test(value);
  const brief = isHash ? value.slice(0, 4) : value;
  if (label !== "" && value !== "") {
    const line = `${label} ${brief}`;
    if (fits(`${line} `) && box.height < 36)
      return { ...plain, label, value: brief, size: sizeFor(line) };
    const size = box.height >= 36 ? sizeFor(value.length > label.length ? value : label) : SMALL;
    const part = isHash || prefer === "label" ? brief : shorten(value, room, SMALL, "mono");
    if (box.height >= 25 && fits(label) && part !== "" && fits(part)) {
      return { ...plain, label, value: fits(value) ? value : part, stacked: true, size };
    }
  }
  const pressed = (text: string): Pick<CellText, "pressedTo"> =>
    fits(text) ? {} : { pressedTo: room };
  const cut = isHash
    ? firstFit([value, brief], room, SMALL, "mono")
    : shorten(value, room / SQUEEZE, SMALL, "mono");
  if (prefer === "value" && cut !== "") return { ...plain, value: cut, ...pressed(cut) };
  if (!fits(label)) {
    const close = textWidth(label, SMALL, "mono") * SQUEEZE <= room;
    return close ? { ...plain, label, pressedTo: room } : plain;
  }
  return { ...plain, label, size: tone === "idle" ? SMALL : sizeFor(label) };
}
