// Outlines that draw the eye: a lesson's parts, this step's blocks, the selection and the focus.
import type { ReactElement } from "react";
import type { Place } from "../../client/protocol/index.ts";
import { wholePart, type Target } from "../figure.ts";
import { locate } from "../layout/anchors.ts";
import type { Diagram } from "../layout/diagram.ts";
import { inset, union, type Rect } from "../layout/geometry.ts";
import type { Story } from "../story.ts";
import { cornerRadius } from "./CellMark.tsx";
import { panelRadius } from "./PanelMark.tsx";

interface Props {
  readonly diagram: Diagram;
  readonly story: Story;
  readonly selection: Place | null;
  readonly focused: Target | null;
  readonly highlight: readonly string[];
}

/** A part's box. A region of memory has none, so it is the box round its blocks. */
function extentOf(diagram: Diagram, part: string): Rect | undefined {
  const anchor = locate(diagram, wholePart(part));
  const boxes = diagram.cells.filter(({ place }) => place.part === part).map(({ box }) => box);
  return anchor?.isBlock && boxes.length > 0 ? boxes.reduce(union) : anchor?.box;
}

export function Rings({ diagram, story, selection, focused, highlight }: Props): ReactElement {
  const { event, alarm } = story;
  const ring = (role: string, box: Rect | undefined, margin: number): ReactElement | null => {
    if (!box) return null;
    const cell = diagram.cells.find((candidate) => candidate.box === box);
    const radius = (cell ? cornerRadius(cell) : panelRadius(box)) + margin;
    return (
      <rect
        className="stage-ring"
        data-role={role}
        data-kind={cell?.kind}
        {...inset(box, -margin)}
        rx={radius}
      />
    );
  };
  const blockAt = (place: Place | null): Rect | undefined => {
    const anchor = place && locate(diagram, place);
    return anchor && anchor.place.index !== null ? anchor.box : undefined;
  };
  return (
    <>
      {highlight.map((part) => (
        <g key={part}>{ring("highlight", extentOf(diagram, part), 2.5)}</g>
      ))}
      {event && event.kind !== "end" && !alarm && (
        <g data-kind={event.data}>
          {ring("related", blockAt(event.block), 1.5)}
          {ring("related", blockAt(event.from), 1.5)}
          {/* It would hide the arrowhead of a block that travels. */}
          {!event.from && ring("active", blockAt(event.at), 2)}
        </g>
      )}
      {alarm && ring("alarm", locate(diagram, alarm.at)?.box, 1.5)}
      {alarm && ring("alarm", blockAt(alarm.block), 1.5)}
      {selection && ring("selected", locate(diagram, selection)?.box, 2)}
      {ring("focus", focused?.box, 4)}
    </>
  );
}
