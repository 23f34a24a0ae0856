import type { DataKind } from "../../client/protocol/index.ts";
import { merge, wholePart, type Figure, type Panel } from "../figure.ts";
import { clamp, cutLeft, cutTop, inset, rect, type Rect } from "../layout/geometry.ts";
import { SMALL, TITLE } from "../layout/text.ts";
import { label, labelBox } from "./label.ts";

export interface Heading {
  readonly part: string;
  /** The title, then ever shorter forms of it. */
  readonly titles: readonly string[];
  /** Muted text after the title, likewise. */
  readonly notes?: readonly string[];
  readonly look?: Panel["look"];
  readonly kind?: DataKind;
}

function outline({ part, titles, look = "card", kind }: Heading, box: Rect): Panel {
  return { place: wholePart(part), box, name: titles[0] ?? part, look, ...(kind && { kind }) };
}

/** A part's box with its title. `body` fills the rest, and may use what the title leaves free. */
export function titledPanel(
  heading: Heading,
  box: Rect,
  body: (inside: Rect, besideTitle: Rect) => Figure,
): Figure {
  const padding = clamp(Math.min(box.width, box.height) / 12, 3, 7);
  const [head, rest] = cutTop(inset(box, padding + 1, 0), clamp(box.height * 0.4, 15, 22));
  const size = box.height < 60 ? SMALL : TITLE;
  const title = label(head, heading.titles, { tone: "title", size });
  const [, afterTitle] = cutLeft(head, labelBox(title).width + 9);
  const note = label(afterTitle, heading.notes ?? []);
  const [, free] = cutLeft(afterTitle, labelBox(note).width + 10);
  const contents = body(rect(rest.x, rest.y, rest.width, rest.height - padding), free);
  return {
    ...contents,
    ...merge([{ panels: [outline(heading, box)], labels: [title, note] }, contents]),
  };
}

/** A box with only its name in it: an engine, or a folded part. */
export function namePlate(heading: Heading, box: Rect): Figure {
  const size = box.height >= 26 && box.width >= 48 ? TITLE + 1 : SMALL;
  return {
    panels: [outline(heading, box)],
    labels: [label(inset(box, 2, 0), heading.titles, { tone: "title", align: "middle", size })],
  };
}

/** A named value on chip. Where there is no room for both, the name stays. */
export function register(heading: Heading, value: string, box: Rect): Figure {
  if (box.height < 30) return namePlate(heading, box);
  const digits = value.match(/.{1,4}/g) ?? [];
  const forms = digits.map((_, cut) =>
    cut === 0 ? digits.join(" ") : `${digits.slice(0, -cut).join(" ")}…`,
  );
  return titledPanel(heading, box, (inside) => ({
    labels: [
      label(inside, [value, ...forms].slice(/^[0-9a-f]+$/.test(value) ? 1 : 0), {
        face: "mono",
        size: inside.height > 16 ? TITLE + 1 : SMALL,
        tone: "kind",
        kind: heading.kind ?? "control",
      }),
    ],
  }));
}
