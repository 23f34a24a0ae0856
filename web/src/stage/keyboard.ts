// The stage is one tab stop. These keys move the focus within it.
import { least } from "d3";
import type { Target } from "./figure.ts";
import type { Diagram } from "./layout/diagram.ts";
import { centre } from "./layout/geometry.ts";

/** Each panel, followed by its cells. */
export function focusOrder({ panels, cells, holders }: Diagram): Target[] {
  const drawn = new Set(panels.map(({ place }) => place.part));
  const panelOf = (part: string): string | undefined =>
    drawn.has(part) ? part : holders.get(part);
  return panels.flatMap((panel) => [
    panel,
    ...cells.filter(({ place }) => panelOf(place.part) === panel.place.part),
  ]);
}

function nearest(order: readonly Target[], from: Target, sign: 1 | -1): Target | undefined {
  const here = centre(from.box);
  const ahead = order.filter(({ box }) => sign * (centre(box).y - here.y) > 2);
  return least(ahead, ({ box }) => {
    const { x, y } = centre(box);
    return Math.abs(y - here.y) + 2 * Math.abs(x - here.x);
  });
}

/** Where a key takes the focus, or null if it is not one of the stage's keys. */
export function moveFocus(order: readonly Target[], from: Target, key: string): Target | null {
  const position = order.indexOf(from);
  const isPart = ({ place }: Target): boolean => place.index === null;
  const moves: Record<string, () => Target | undefined> = {
    ArrowRight: () => order[position + 1],
    ArrowLeft: () => order[position - 1],
    ArrowDown: () => nearest(order, from, 1),
    ArrowUp: () => nearest(order, from, -1),
    PageDown: () => order.slice(position + 1).find(isPart),
    PageUp: () => order.slice(0, position).filter(isPart).at(-1),
    Home: () => order[0],
    End: () => order.at(-1),
  };
  const move = moves[key];
  return move ? (move() ?? from) : null;
}
