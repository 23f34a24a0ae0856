import { interpolateViridis, lab, range } from "d3";
import { type ReactElement, use } from "react";
import { formatQuantity } from "../client/study/quantity.ts";
import { InkContext, shorten, textWidth } from "./ink.ts";
import { type Box, type Layout, ROW_LABEL_EMS } from "./layout.ts";
import { Gap, type PlotProps, round, xAt, yAt } from "./marks.tsx";

const RAMP_STEPS = 48;

export function HeatMap({
  chart,
  series,
  layout,
  box,
  publishedAt,
  handle,
}: PlotProps): ReactElement {
  const { colour, em } = use(InkContext);
  const [width, height] = [
    round(box.width / chart.x.ticks.length),
    round(box.height / series.length),
  ];
  const every = Math.ceil((1.2 * em) / height);
  const isLeftmost = box.x === layout.boxes[0]?.x;
  return (
    <>
      {series.map((row, index) => {
        const y = yAt(box, (index + 0.5) / series.length);
        return (
          <g key={index}>
            {isLeftmost && index % every === 0 && (
              <text x={round(box.x - em / 2)} y={y} dy="0.35em" textAnchor="end">
                {shorten(row.label, ROW_LABEL_EMS * em, em)}
              </text>
            )}
            {row.data.map((datum) => {
              const x = xAt(box, layout.x.place(datum));
              const share = Math.min(Math.max(layout.y.place(datum.y?.mean ?? NaN), 0), 1);
              const fill = Number.isFinite(share) ? interpolateViridis(share) : null;
              const published = publishedAt(datum);
              const ours = formatQuantity(datum.y?.mean ?? 0, chart.y.unit);
              const text = published ? `${ours} (paper ${published.text})` : ours;
              return (
                <g key={datum.tick} {...handle(datum, row)}>
                  <rect
                    x={round(x - width / 2)}
                    y={round(y - height / 2)}
                    {...{ width, height }}
                    fill={fill ?? colour("surface-sunken")}
                    stroke={colour("surface")}
                  />
                  {fill && height > 1.2 * em && textWidth(text, em) < width && (
                    <text
                      {...{ x, y }}
                      dy="0.35em"
                      textAnchor="middle"
                      fill={lab(fill).l > 50 ? "black" : "white"}
                    >
                      {text}
                    </text>
                  )}
                  {!fill && (datum.y ?? datum.lack) && <Gap {...{ x, y }} />}
                </g>
              );
            })}
          </g>
        );
      })}
    </>
  );
}

/** The key to a heat map's colours. */
export function Ramp({ layout, box }: { layout: Layout; box: Box }): ReactElement {
  return (
    <g>
      {range(RAMP_STEPS).map((step) => (
        <rect
          key={step}
          x={round(box.x)}
          y={yAt(box, (step + 1) / RAMP_STEPS)}
          width={box.width}
          height={round(box.height / RAMP_STEPS + 0.5)}
          fill={interpolateViridis((step + 0.5) / RAMP_STEPS)}
        />
      ))}
      {layout.y.ticks.map(({ at, label }) => (
        <text key={at} x={xAt(box, 1.4)} y={yAt(box, at)} dy="0.35em">
          {label}
        </text>
      ))}
    </g>
  );
}
