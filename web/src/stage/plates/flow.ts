// Chips from left to right, joined by arrows and signs, in as many lines as they need.
import { sum } from "d3";
import { rect, type Point } from "../layout/geometry.ts";
import { label } from "../shapes/label.ts";
import { CHIP_HEIGHT, chipWidth, type Unplaced } from "./operands.ts";
import { type Band, type Line, type Marks, mergeMarks } from "./plate.ts";

/** Chips that stand side by side, and what joins them to those before. */
export interface Link {
  readonly join?: "→" | "=" | "≠";
  readonly chips: readonly Unplaced[];
}

const JOIN = 24;
const BESIDE = 3;
const LEADING = 14;

export const arrow = (...points: Point[]): Line => ({ points, kind: "control", look: "arrow" });

const widthOf = ({ chips }: Link): number =>
  sum(chips, (chip) => chipWidth(chip) + BESIDE) - BESIDE;
const lengthOf = (links: readonly Link[]): number =>
  sum(links, (link) => widthOf(link) + JOIN) - JOIN;

/** A comparison stays on one line, with its verdict. */
function linesOf(links: readonly Link[], width: number): Link[][] {
  if (lengthOf(links) <= width) return [[...links]];
  const sign = links.findIndex(({ join }) => join === "=" || join === "≠");
  const cut = sign > 1 ? sign - 1 : links.length - 1;
  return [links.slice(0, cut), links.slice(cut)].filter((line) => line.length > 0);
}

function drawLine(links: readonly Link[], left: number, y: number): Marks {
  let x = left;
  const middle = y + CHIP_HEIGHT / 2;
  return mergeMarks(
    links.map(({ join = "→", chips }, index): Marks => {
      const joint = rect(x - JOIN, y, JOIN, CHIP_HEIGHT);
      const placed = chips.map((chip) => {
        const box = rect(x, y, chipWidth(chip), CHIP_HEIGHT);
        x += box.width + BESIDE;
        return { ...chip, box };
      });
      x += JOIN - BESIDE;
      if (index === 0) return { chips: placed };
      if (join === "→")
        return {
          chips: placed,
          lines: [arrow({ x: joint.x + 2, y: middle }, { x: joint.x + JOIN - 2, y: middle })],
        };
      const style = {
        align: "middle",
        size: 20,
        tone: join === "=" ? "title" : "kind",
        kind: "attack",
      } as const;
      return { chips: placed, labels: [label(joint, [join], style)] };
    }),
  );
}

/** `endsAt` is the middle of its last chip. */
export function flow(links: readonly Link[], x: number, width: number): Band & { endsAt: number } {
  const [first = [], second] = linesOf(links, width);
  const middleOfLast = (line: readonly Link[]): number =>
    x + lengthOf(line) - widthOf(line.at(-1) ?? { chips: [] }) / 2;
  return {
    height: second ? 2 * CHIP_HEIGHT + LEADING : CHIP_HEIGHT,
    endsAt: middleOfLast(second ?? first),
    draw: (y) => {
      if (!second) return drawLine(first, x, y);
      const [from, to] = [middleOfLast(first), middleOfLast(second.slice(0, 1))];
      const [foot, turn] = [y + CHIP_HEIGHT, y + CHIP_HEIGHT + LEADING / 2 - 2];
      const down = arrow(
        { x: from, y: foot },
        { x: from, y: turn },
        { x: to, y: turn },
        { x: to, y: foot + LEADING },
      );
      return mergeMarks([
        drawLine(first, x, y),
        { lines: [down] },
        drawLine(second, x, foot + LEADING),
      ]);
    },
  };
}
