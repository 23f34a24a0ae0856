// The machine as a block diagram, and one step's event played on it.
import { type ReactElement, useMemo } from "react";
import type { Frame, Place } from "../client/protocol/index.ts";
import { focusOrder } from "./keyboard.ts";
import { following, windowAt } from "./layout/camera.ts";
import type { Diagram } from "./layout/diagram.ts";
import { around, rect, type Rect } from "./layout/geometry.ts";
import { type MachineLayout, windowOn } from "./layout/machine.ts";
import { layStep } from "./layout/step.ts";
import { SMALL, textWidth } from "./layout/text.ts";
import { AlarmCard } from "./marks/AlarmCard.tsx";
import { Badges } from "./marks/Badges.tsx";
import { Machine } from "./marks/Machine.tsx";
import { Packet } from "./marks/Packet.tsx";
import { Rings } from "./marks/Rings.tsx";
import { Trail } from "./marks/Trail.tsx";
import { type Camera, useGestures } from "./useCamera.ts";
import { useReplayDrag } from "./useReplayDrag.ts";
import { useRovingFocus } from "./useRovingFocus.ts";

interface Props {
  readonly frame: Frame;
  readonly layout: MachineLayout;
  readonly selection: Place | null;
  readonly highlight: readonly string[];
  readonly involved: readonly string[] | undefined;
  readonly camera: Camera;
  readonly duration: number;
  /** It is gone before a label could be read. */
  readonly fleeting: boolean;
  readonly onSelect: (place: Place | null) => void;
  readonly onCamera: (camera: Camera) => void;
  readonly onAttack: ((script: string) => void) | undefined;
}

function unusedBoxes({ parts, holders }: Diagram, used: readonly string[]): Rect[] {
  const ids = used.map((part) => holders.get(part) ?? part);
  return [...parts].flatMap(([id, box]) => (ids.includes(id) ? [] : [box]));
}

export function MachineView(props: Props): ReactElement {
  const { frame, layout, selection, highlight, involved, camera, duration, fleeting } = props;
  const { diagram, story, size } = layout;
  const order = useMemo(() => focusOrder(diagram), [diagram]);
  const { tabStop, focused, handlers } = useRovingFocus(order, selection, props.onSelect);
  const seen = useMemo(
    () =>
      focused
        ? windowAt(diagram, size, following([focused.box], size))
        : windowOn(layout, camera.at),
    [layout, diagram, size, focused, camera.at],
  );
  // The label keeps its place while the user pans.
  const step = useMemo(
    () =>
      fleeting
        ? { way: [], tag: null, alarm: null }
        : layStep(diagram, story, windowOn(layout, null)),
    [fleeting, layout, diagram, story],
  );
  const { width, height } = diagram.bounds;
  const share = rect(seen.x / width, seen.y / height, seen.width / width, seen.height / height);
  const svg = useGestures(camera, share, props.onCamera);
  const { dragged, handlers: dragging } = useReplayDrag(
    diagram,
    frame.stage.attacker.captures,
    props.onAttack,
  );
  const { event } = story;
  const trail = event && (
    <Trail key={event.step} points={step.way} kind={event.data} duration={duration} />
  );
  const own = [event?.at, event?.from, event?.block, selection].flatMap(
    (place) => place?.part ?? [],
  );
  const checked = [...story.verdicts.keys()].map((key) => key.replace(/:.*/, ""));
  const faded =
    involved && event?.kind !== "power"
      ? unusedBoxes(diagram, [
          ...involved,
          ...(event?.kind === "command" ? [] : [...own, ...checked]),
        ])
      : [];
  return (
    <svg
      ref={svg}
      viewBox={[0, 0, size.width, size.height].join(" ")}
      role="toolbar"
      aria-label="The machine. Arrow keys move between its parts, and Enter selects one."
      data-step={frame.step}
      data-pans={share.width * share.height < 0.99 || undefined}
      {...handlers}
    >
      <g
        className="stage-window"
        data-glides={(duration > 0 && !camera.at) || undefined}
        transform={`translate(${-seen.x},${-seen.y})`}
        {...dragging}
      >
        <Machine {...{ diagram, story, selection, tabStop, trail, faded }} />
        <g className="stage-inert" aria-hidden>
          <Rings {...{ diagram, story, selection, focused, highlight }} />
          <Badges diagram={diagram} story={story} />
          {step.alarm && <AlarmCard alarm={step.alarm} />}
          {event && step.tag && (
            <Packet
              key={event.step}
              tag={step.tag}
              event={event}
              way={step.way}
              duration={duration}
            />
          )}
          {dragged && (
            <g className="stage-packet" data-kind="attack">
              <rect
                {...around(dragged.at, {
                  width: textWidth(`replay ${dragged.name}`) + 20,
                  height: 22,
                })}
                rx={11}
              />
              <text x={dragged.at.x} y={dragged.at.y} fontSize={SMALL}>
                replay {dragged.name}
              </text>
            </g>
          )}
        </g>
      </g>
    </svg>
  );
}
