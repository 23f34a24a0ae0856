import { scaleLinear } from "d3";
import { type ReactElement, useState } from "react";
import type { Busy, Event } from "../client/protocol/index.ts";
import { useSession, useSessionState } from "../session/context.ts";
import { formatTime } from "../ui/format.ts";
import { useSize } from "../ui/useSize.ts";
import { stackOverlaps } from "./overlaps.ts";
import "./player.css";

const LABEL_WIDTH = 60;
const LANE_HEIGHT = 14;
const AXIS_HEIGHT = 14;
const THINNEST_BAR = 3;
/** The window starts with the earliest of this many bars. */
const LATEST_BARS = 24;
/** Every machine has these, so they are drawn from the start and the others join them. */
const FIRST_LANES = ["Caches", "AES", "Hash", "Memory"];
/** Beyond this many lanes the idle ones go, so that the stage keeps its room. */
const MOST_LANES = 6;
const NO_EVENTS: Event[] = [];

type Booking = Event & { busy: Busy };

/** Which resource was busy when, over the latest events. A click on a bar goes to its step. */
export function Timeline(): ReactElement {
  const session = useSession();
  const events = useSessionState(({ frame }) => frame?.events ?? NO_EVENTS);
  const [ref, { width }] = useSize();
  const known = events.filter((event): event is Booking => event.busy !== null);
  const lanes = useLanes(known);
  const current = events.at(-1);

  const now = current?.timeNs ?? 0;
  const start = Math.min(now, ...known.slice(-LATEST_BARS).map(({ busy }) => busy.startNs));
  const bookings = known.filter(({ busy }) => busy.endNs > start);
  const end = Math.max(now, start + 1, ...bookings.map(({ busy }) => busy.endNs));
  const right = Math.max(width - THINNEST_BAR, LABEL_WIDTH + 1);
  const x = scaleLinear([start, end], [LABEL_WIDTH, right]).clamp(true);
  const bottom = lanes.length * LANE_HEIGHT;
  // Late in a run every absolute time would round alike, so ticks count from the left edge.
  const ticks = scaleLinear([0, end - start], [0, 1])
    .ticks(width / 140)
    .filter((offset) => bookings.length > 0 && x(start + offset) < right - 30);

  return (
    <svg
      ref={ref}
      className="timeline"
      height={bottom + AXIS_HEIGHT}
      role="img"
      aria-label={`Timeline of ${lanes.join(", ")}, from ${formatTime(start)} to ${formatTime(end)}`}
    >
      {lanes.map((lane, row) => (
        <g key={lane} transform={`translate(0 ${row * LANE_HEIGHT})`}>
          <text y={10} data-busy={lane === current?.busy?.lane || undefined}>
            {lane}
          </text>
          <rect
            className="timeline-lane"
            x={LABEL_WIDTH}
            width={right + THINNEST_BAR - LABEL_WIDTH}
            height={LANE_HEIGHT - 2}
            rx={2}
          />
        </g>
      ))}
      {stackOverlaps(bookings).map(({ step, data, busy, label, unit, tier, tiers }) => (
        <rect
          key={step}
          className="timeline-bar"
          data-kind={data}
          data-age={step === current?.step ? "now" : unit === current?.unit ? "unit" : "past"}
          x={x(busy.startNs)}
          y={lanes.indexOf(busy.lane) * LANE_HEIGHT + (tier / tiers) * (LANE_HEIGHT - 2)}
          width={Math.max(x(busy.endNs) - x(busy.startNs), THINNEST_BAR)}
          height={(LANE_HEIGHT - 2) / tiers}
          rx={2}
          onClick={() => session.seek(step)}
        >
          <title>{`Step ${step}: ${label}, ${formatTime(busy.endNs - busy.startNs)}`}</title>
        </rect>
      ))}
      {ticks.map((offset) => (
        <text
          key={offset}
          x={x(start + offset)}
          y={bottom + 11}
          textAnchor={offset === 0 ? "start" : "middle"}
        >
          {offset === 0 ? formatTime(start) : `+${formatTime(offset)}`}
        </text>
      ))}
      {current && <line className="timeline-now" x1={x(now)} x2={x(now)} y1={-2} y2={bottom} />}
    </svg>
  );
}

/** A lane that has been seen stays if there is room, so that rows seldom jump during playback. */
function useLanes(bookings: Booking[]): string[] {
  const [seen, setSeen] = useState(FIRST_LANES);
  const busy = new Set(bookings.map((booking) => booking.busy.lane));
  const others = [...new Set([...seen, ...busy])].filter((lane) => !FIRST_LANES.includes(lane));
  const lanes = [
    ...FIRST_LANES,
    ...others.sort((a, b) => a.localeCompare(b, "en", { numeric: true })),
  ];
  if (lanes.length > seen.length) setSeen(lanes);
  const idle = lanes.filter((lane) => !busy.has(lane));
  const hidden = idle.slice(0, Math.max(0, lanes.length - MOST_LANES));
  return lanes.filter((lane) => !hidden.includes(lane));
}
