import { area, line, scaleLinear, stack } from "d3";
import type { ReactElement } from "react";
import type { Sample } from "../../client/protocol/index.ts";
import { useSession, useSessionState } from "../../session/context.ts";
import { lastStep } from "../../session/state.ts";
import { formatCompact, formatValue } from "../../ui/format.ts";
import { useSize } from "../../ui/useSize.ts";
import type { Breakdown } from "./breakdown.ts";

const TOP = 16;
const BOTTOM = 76;
const HEIGHT = 92;

/** One metric over the run's steps, with its parts stacked under it. A click goes to that step. */
export function MetricChart({ total, parts }: Breakdown): ReactElement {
  const session = useSession();
  const samples = useSessionState(({ run }) => run?.overview.samples) ?? [];
  const steps = useSessionState(lastStep);
  const step = useSessionState((state) => state.step);
  const [ref, { width }] = useSize();

  const valueOf = ({ metrics }: Sample, key: string): number => metrics[key] ?? 0;
  const known = samples.filter(({ metrics }) => total.key in metrics);
  const highest = Math.max(0, ...known.map((sample) => valueOf(sample, total.key)));
  const x = scaleLinear([0, Math.max(steps, 1)], [0, width]);
  const y = scaleLinear([0, highest || 1], [BOTTOM, TOP]);
  const layers = stack<Sample>()
    .keys(parts.map(({ key }) => key))
    .value(valueOf)(known);
  const band = area<(typeof layers)[number][number]>()
    .x(({ data }) => x(data.step))
    .y0(([low]) => y(low))
    .y1(([, high]) => y(high));
  const outline = line<Sample>(
    (sample) => x(sample.step),
    (sample) => y(valueOf(sample, total.key)),
  );
  const peak = formatValue(highest, total.unit);

  return (
    <svg
      ref={ref}
      className="metric-chart"
      height={HEIGHT}
      role="img"
      aria-label={`${total.label} over the run, at most ${peak}`}
      onClick={({ clientX, currentTarget }) =>
        session.seek(Math.round(x.invert(clientX - currentTarget.getBoundingClientRect().left)))
      }
    >
      <path className="chart-grid" d={`M0 ${TOP}h${width}M0 ${BOTTOM}h${width}`} />
      {layers.map((layer, index) => (
        <path
          key={layer.key}
          className="chart-band"
          data-kind={parts[index]?.data ?? "control"}
          d={band(layer) ?? ""}
        />
      ))}
      <path className="chart-line" d={outline(known) ?? ""} />
      <rect
        className="chart-future"
        x={x(step)}
        y={TOP - 1}
        width={Math.max(width - x(step), 0)}
        height={BOTTOM - TOP + 1}
      />
      <path className="chart-now" d={`M${x(step)} ${TOP - 2}V${BOTTOM + 2}`} />
      <text y={TOP - 4}>{peak}</text>
      <text y={HEIGHT - 3}>0</text>
      <text x={width} y={HEIGHT - 3} textAnchor="end">
        {formatCompact(steps)} steps
      </text>
    </svg>
  );
}
