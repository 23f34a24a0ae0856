import { max, scaleSqrt } from "d3";
import type { ReactElement } from "react";
import type { ResponseBin } from "../../client/protocol/index.ts";
import { formatCompact, formatNumber, formatTime } from "../../ui/format.ts";
import { useSize } from "../../ui/useSize.ts";
import { decades, LEFT } from "./axes.ts";

const MIDDLE = 42;
const REACH = 38;
const HEIGHT = 2 * MIDDLE + 14;

/** Reads above the line and writes below it. Heights go by the square root, so that tails show. */
export function Distribution({ bins }: { readonly bins: readonly ResponseBin[] }): ReactElement {
  const [ref, { width }] = useSize();
  const [least, greatest] = [bins[0]?.fromNs ?? 0, bins.at(-1)?.toNs ?? 0];
  const { scale: x, ticks } = decades([least, greatest], [LEFT, width - 16], 4);
  const most = max(bins, ({ reads, writes }) => Math.max(reads, writes)) ?? 1;
  const height = (count: number): number =>
    count === 0 ? 0 : Math.max(1.5, scaleSqrt([0, most], [0, REACH])(count));
  return (
    <svg
      ref={ref}
      className="metric-chart request-distribution"
      height={HEIGHT}
      role="img"
      aria-label={`Distribution of response times, from ${formatTime(least)} to ${formatTime(greatest)}`}
    >
      {ticks.map((tick) => (
        <g key={tick}>
          <path className="chart-grid" d={`M${x(tick)} 2V${2 * MIDDLE}`} />
          <text x={x(tick)} y={HEIGHT - 2} textAnchor="middle">
            {formatTime(tick)}
          </text>
        </g>
      ))}
      {bins.map(({ fromNs, toNs, reads, writes }) => {
        const bar = { x: x(fromNs), width: Math.max(1, x(toNs) - x(fromNs) - 0.5) };
        return (
          <g key={fromNs}>
            <title>{`${formatTime(fromNs)} to ${formatTime(toNs)}: ${formatNumber(reads)} reads, ${formatNumber(writes)} writes`}</title>
            <rect data-request="read" {...bar} y={MIDDLE - height(reads)} height={height(reads)} />
            <rect data-request="write" {...bar} y={MIDDLE} height={height(writes)} />
          </g>
        );
      })}
      <path className="chart-now" d={`M${LEFT} ${MIDDLE}H${width}`} />
      {[
        [MIDDLE - REACH + 6, formatCompact(most)],
        [MIDDLE - 5, "reads"],
        [MIDDLE + 13, "writes"],
      ].map(([y, text]) => (
        <text key={y} x={LEFT - 4} y={y} textAnchor="end">
          {text}
        </text>
      ))}
    </svg>
  );
}
