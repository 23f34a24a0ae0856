import type { ReactElement } from "react";
import type { Event } from "../../client/protocol/index.ts";
import { bottom, centre, clamp, right, type Point, type Rect } from "../layout/geometry.ts";
import { TAG_TEXT, type Tag } from "../layout/step.ts";
import { along, useEntrance } from "./motion.ts";
import { ARRIVE } from "./Trail.tsx";

interface Props {
  readonly tag: Tag;
  readonly event: Event;
  readonly way: readonly Point[];
  readonly duration: number;
}

const APPEAR = [{ opacity: 0 }, { opacity: 1, offset: 0.3 }, { opacity: 1 }];

function nearestPoint(box: Rect, { x, y }: Point, margin = 0): Point {
  return {
    x: clamp(x, box.x + margin, right(box) - margin),
    y: clamp(y, box.y, bottom(box)),
  };
}

/** A line from a callout to what it speaks of. */
export function leaderPath(callout: Rect, target: Rect): string {
  const end = nearestPoint(target, centre(callout), Math.min(6, target.width / 2));
  const start = nearestPoint(callout, end, 10);
  return `M${[start.x, start.y].join()}L${[end.x, end.y].join()}`;
}

function moodOf({ kind, outcome }: Event): "good" | "bad" | "hollow" | undefined {
  if (kind === "check" || outcome === "ok" || outcome === "hidden") return "good";
  if (outcome && ["stale", "corrupt", "detected", "leaked"].includes(outcome)) return "bad";
  return kind === "miss" ? "hollow" : undefined;
}

/** The step's label. It rides the wires if a block travels, and rests beside where it arrives. */
export function Packet({ tag, event, way, duration }: Props): ReactElement {
  const rest = centre(tag.box);
  const travels = way.length > 1;
  const body = useEntrance<SVGGElement>(travels ? along(way, rest) : APPEAR, duration);
  const leader = useEntrance<SVGPathElement>(travels ? ARRIVE : APPEAR, duration);
  return (
    <g className="stage-packet" data-kind={event.data} data-mood={moodOf(event)}>
      <path ref={leader} className="stage-leader" d={leaderPath(tag.box, tag.target)} />
      <g ref={body}>
        <rect {...tag.box} rx={tag.box.height / 2} />
        <text {...rest} fontSize={TAG_TEXT}>
          {tag.text}
        </text>
      </g>
    </g>
  );
}
