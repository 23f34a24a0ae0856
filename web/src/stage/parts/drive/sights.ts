// A table of the same sectors as their owner reads them, and as a thief does.
import type { DriveSight } from "../../../client/protocol/index.ts";
import { wholePart, type Figure, type Label } from "../../figure.ts";
import { arrange, cutTop, inset, type Rect } from "../../layout/geometry.ts";
import { shorten, SMALL } from "../../layout/text.ts";
import { label, type LabelStyle } from "../../shapes/label.ts";

export const THIEF = "drive-thief";
const COLUMNS = [{ min: 56 }, { grow: 1 }, { grow: 1 }];

function row(box: Rect, write: readonly ((box: Rect) => Label)[]): Label[] {
  const columns = arrange(box, "across", 4, COLUMNS, (share) => share);
  return columns.flatMap(([, at], column) => write[column]?.(at) ?? []);
}

function bytes(text: string, style: LabelStyle): (box: Rect) => Label {
  const bare = text.replace(/[“”]/g, "");
  return (box) =>
    label(box, [shorten(bare, box.width, SMALL, "mono")], { face: "mono", tone: "kind", ...style });
}

export function sightsOf(sights: readonly DriveSight[], box: Rect): Figure {
  const inside = inset(box, 7, 3);
  const [head, rest] = cutTop(inside, Math.min(20, inside.height / 3));
  const [first, second] = cutTop(rest, rest.height / 2);
  const titles = row(head, [
    (at) => label(at, []),
    (at) => label(at, ["Owner"], { tone: "title" }),
    (at) => label(at, ["Thief"], { tone: "kind", kind: "attack" }),
  ]);
  const rows = sights.flatMap(({ liesIn, sector, owner, thief, data }, index) =>
    row(index === 0 ? first : second, [
      (at) => label(at, [`${liesIn} ${sector}`, liesIn]),
      bytes(owner, { kind: "plaintext" }),
      bytes(thief, { kind: data }),
    ]),
  );
  const seen = sights.map(
    ({ liesIn, sector, owner, thief }) => `${liesIn} ${sector}: owner ${owner}, thief ${thief}`,
  );
  const name = ["Owner and thief", ...seen].join(". ");
  const nothing = sights.length === 0 ? [label(rest, ["Nothing is written yet."])] : [];
  return {
    panels: [{ place: wholePart(THIEF), box, name, look: "card", kind: "attack" }],
    labels: [...titles, ...rows, ...nothing],
  };
}
