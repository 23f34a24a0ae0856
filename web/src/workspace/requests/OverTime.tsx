// Charts over the requests' arrival times. They share one horizontal scale.
import {
  area,
  curveStepAfter,
  least,
  line,
  max,
  min,
  scaleLinear,
  type ScaleLinear,
  sort,
} from "d3";
import { type MouseEvent, type ReactElement, type ReactNode } from "react";
import type { RequestGroup, SlowRequest } from "../../client/protocol/index.ts";
import { useSession, useSessionState } from "../../session/context.ts";
import { formatNumber, formatTime } from "../../ui/format.ts";
import { useSize } from "../../ui/useSize.ts";
import { decades, LEFT } from "./axes.ts";

const TOP = 7;
const AXIS = 17;

interface Props {
  readonly groups: readonly RequestGroup[];
}

interface PlotProps extends Props {
  readonly name: string;
  readonly bottom: number;
  /** Each gridline's height and label. */
  readonly levels: readonly (readonly [number, string])[];
  /** Where a group is drawn, so that a click finds the nearest. */
  readonly heightOf: (group: RequestGroup) => number;
  readonly draw: (ordered: RequestGroup[], xOf: (group: RequestGroup) => number) => ReactNode;
}

export function describe({ write, arrivalNs }: SlowRequest): string {
  return `${write ? "Write" : "Read"} at ${formatTime(arrivalNs)}`;
}

const arrival = ({ slowest }: RequestGroup): number => slowest.arrivalNs;

function Now({ x, bottom }: { x: ScaleLinear<number, number>; bottom: number }): ReactElement {
  const now = useSessionState(({ frame }) => frame?.events.at(-1)?.timeNs) ?? 0;
  return <path className="chart-now" d={`M${x(now)} ${TOP - 3}V${bottom + 3}`} />;
}

function Plot({ groups, name, bottom, levels, heightOf, draw }: PlotProps): ReactElement {
  const session = useSession();
  const [ref, { width }] = useSize();
  const [first, last] = [min(groups, arrival) ?? 0, max(groups, arrival) ?? 0];
  const x = scaleLinear([first, last], [LEFT + 4, width - 4]).clamp(true);
  const xOf = (group: RequestGroup): number => x(arrival(group));
  const seekNearest = ({ clientX, clientY, currentTarget }: MouseEvent): void => {
    const { left, top } = currentTarget.getBoundingClientRect();
    const nearest = least(groups, (group) =>
      Math.hypot(xOf(group) + left - clientX, heightOf(group) + top - clientY),
    );
    if (nearest) session.seek(nearest.slowest.step);
  };
  return (
    <svg
      ref={ref}
      className="metric-chart"
      height={bottom + AXIS}
      role="img"
      aria-label={name}
      onClick={seekNearest}
    >
      {levels.map(([y, text]) => (
        <g key={text}>
          <path className="chart-grid" d={`M${LEFT} ${y}H${width}`} />
          <text x={LEFT - 4} y={y + 4} textAnchor="end">
            {text}
          </text>
        </g>
      ))}
      {draw(sort(groups, arrival), xOf)}
      <Now x={x} bottom={bottom} />
      <text x={LEFT} y={bottom + AXIS - 3}>
        {formatTime(first)}
      </text>
      <text x={width} y={bottom + AXIS - 3} textAnchor="end">
        {formatTime(last)}
      </text>
    </svg>
  );
}

export function ResponseChart({ groups }: Props): ReactElement {
  const bottom = 124;
  const slowest = max(groups, (group) => group.slowest.responseNs) ?? 0;
  const fastest = min(groups, (group) => group.meanNs) ?? 0;
  const { scale: y, ticks } = decades([fastest, slowest], [bottom, TOP], 6);
  const heightOf = (group: RequestGroup): number => y(group.slowest.responseNs);
  return (
    <Plot
      {...{ groups, bottom, heightOf }}
      name={`Response time over the run, at most ${formatTime(slowest)}`}
      levels={ticks.map((tick) => [y(tick), formatTime(tick)])}
      draw={(ordered, xOf) => (
        <>
          {ordered.some(({ count }) => count > 1) && (
            <path
              className="request-mean"
              d={line(xOf, ({ meanNs }) => y(meanNs))(ordered) ?? ""}
            />
          )}
          {ordered.map((group) => (
            <path
              key={group.slowest.step}
              data-request={group.slowest.write ? "write" : "read"}
              transform={`translate(${xOf(group)} ${heightOf(group)})`}
              d={group.slowest.write ? "M0-3L3 0L0 3L-3 0Z" : "M-2.3 0a2.3 2.3 0 1 0 0-.01Z"}
            >
              <title>{`${describe(group.slowest)}, sector ${formatNumber(group.slowest.lba)}: ${formatTime(group.slowest.responseNs)}`}</title>
            </path>
          ))}
        </>
      )}
    />
  );
}

export function OccupancyChart({ groups }: Props): ReactElement {
  const bottom = 54;
  const y = scaleLinear([0, 1], [bottom, TOP]);
  const heightOf = (group: RequestGroup): number => y(group.occupancy);
  const percent = (share: number): string => `${formatNumber(share * 100)}%`;
  return (
    <Plot
      {...{ groups, bottom, heightOf }}
      name={`Write buffer over the run, at most ${percent(max(groups, (group) => group.occupancy) ?? 0)} full`}
      levels={[0, 0.5, 1].map((share) => [y(share), percent(share)])}
      draw={(ordered, xOf) => (
        <path
          className="request-occupancy"
          d={area(xOf, bottom, heightOf).curve(curveStepAfter)(ordered) ?? ""}
        />
      )}
    />
  );
}
