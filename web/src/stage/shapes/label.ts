import type { Label } from "../figure.ts";
import { around, centre, right, type Rect } from "../layout/geometry.ts";
import { firstFit, SMALL, textWidth } from "../layout/text.ts";

export type LabelStyle = Partial<Omit<Label, "at" | "text">>;

/** The first of the wordings that fits the box. It is empty if none does. */
export function label(box: Rect, wordings: readonly string[], style: LabelStyle = {}): Label {
  const { size = SMALL, align = "start", face = "sans", tone = "muted" } = style;
  const x = { start: box.x, middle: centre(box).x, end: right(box) }[align];
  const text = box.height < size - 1 ? "" : firstFit(wordings, box.width, size, face);
  return { ...style, at: { x, y: centre(box).y }, text, size, align, face, tone };
}

export function labelBox({ at, text, size, face, align }: Label): Rect {
  const width = textWidth(text, size, face);
  const shift = { start: width / 2, middle: 0, end: -width / 2 }[align];
  return around({ x: at.x + shift, y: at.y }, { width, height: size - 1 });
}
