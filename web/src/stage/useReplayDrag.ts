// Dragging a capture from the attacker back to the hardware replays it.
import { type DOMAttributes, type PointerEvent, useState } from "react";
import type { Diagram } from "./layout/diagram.ts";
import { bottom, type Point } from "./layout/geometry.ts";

export interface ReplayDrag {
  /** The capture's name, and where it is in the diagram. */
  readonly dragged: { readonly name: string; readonly at: Point } | null;
  readonly handlers: DOMAttributes<SVGGElement>;
}

function inDiagram({ clientX, clientY, currentTarget }: PointerEvent<SVGGElement>): Point {
  return new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
}

export function useReplayDrag(
  diagram: Diagram,
  captures: readonly string[],
  onAttack: ((script: string) => void) | undefined,
): ReplayDrag {
  const [dragged, setDragged] = useState<ReplayDrag["dragged"]>(null);
  if (!onAttack) return { dragged: null, handlers: {} };
  const handlers: DOMAttributes<SVGGElement> = {
    onPointerDown: (event) => {
      const held = (event.target as Element).closest("[data-place^='attacker:']");
      const name = captures[Number(held?.getAttribute("data-place")?.split(":")[1])];
      if (!held || name === undefined) return;
      held.setPointerCapture(event.pointerId);
      setDragged({ name, at: inDiagram(event) });
    },
    onPointerMove: (event) => dragged && setDragged({ ...dragged, at: inDiagram(event) }),
    onPointerUp: (event) => {
      if (dragged && inDiagram(event).y > bottom(diagram.gap)) onAttack(`replay ${dragged.name}`);
      setDragged(null);
    },
    onPointerCancel: () => setDragged(null),
  };
  return { dragged, handlers };
}
