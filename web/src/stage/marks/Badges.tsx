import type { ReactElement } from "react";
import { placeKey } from "../figure.ts";
import type { Diagram } from "../layout/diagram.ts";
import { right } from "../layout/geometry.ts";
import type { Story } from "../story.ts";
import { Badge } from "./plain.tsx";

interface Props {
  readonly diagram: Diagram;
  readonly story: Story;
}

/** A bolt on each tampered block; a tick or a cross on each block checked in this unit. */
export function Badges({ diagram, story }: Props): ReactElement[] {
  return diagram.cells.flatMap(({ place, box, tampered }) => {
    const key = placeKey(place);
    const passed = story.verdicts.get(key);
    const badges: ReactElement[] = [];
    if (tampered) {
      const at = { x: box.x, y: box.y };
      badges.push(<Badge key={`${key} bolt`} at={at} sign="tampered" scale={0.85} />);
    }
    if (passed !== undefined) {
      const at = { x: right(box), y: box.y + 1 };
      badges.push(<Badge key={key} at={at} sign={passed ? "passed" : "failed"} scale={1.1} />);
    }
    return badges;
  });
}
