import { merge, wholePart, type Cell, type Figure } from "../figure.ts";
import { cutLeft, gridCell, inset, type Rect } from "../layout/geometry.ts";
import { TITLE } from "../layout/text.ts";
import { label } from "../shapes/label.ts";
import type { StageModule } from "./part.ts";

const ID = "attacker";
const TITLE_WIDTH = 68;
const CAPTURE_WIDTH = 58;

function draw(captures: readonly string[], box: Rect): Figure {
  const [title, shelf] = cutLeft(box, captures.length > 0 ? TITLE_WIDTH : box.width);
  const grid = { count: captures.length, columns: captures.length, gap: 3 };
  const cells = captures.map((name, index): Cell => ({
    place: { part: ID, index },
    box: gridCell(inset(shelf, 3), grid, index),
    name: `Capture ${name}`,
    kind: "attack",
    tone: "filled",
    value: name,
    prefer: "value",
  }));
  const style = { align: "middle", size: TITLE, tone: "kind", kind: "attack" } as const;
  return merge([
    { panels: [{ place: wholePart(ID), box, name: "Attacker", look: "card", kind: "attack" }] },
    { labels: [label(title, ["Attacker"], style)], cells },
  ]);
}

/** The attacker, with a probe on the memory bus, and the bytes that it has captured. */
export const attacker: StageModule = {
  parts: ({ frame: { stage } }) => [
    {
      id: ID,
      zone: "gap",
      titles: ["Attacker"],
      share: { min: TITLE_WIDTH + 6 + CAPTURE_WIDTH * stage.attacker.captures.length },
      link: { to: "memory" },
      draw: (box) => draw(stage.attacker.captures, box),
    },
  ],
};
