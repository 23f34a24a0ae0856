import { line } from "d3";
import { type ReactElement, use } from "react";
import type { Datum } from "../client/study/chart.ts";
import { InkContext } from "./ink.ts";
import {
  DASHES,
  Diamond,
  Gap,
  hueOf,
  Marker,
  type PlotProps,
  PublishedLabel,
  Whisker,
  xAt,
  yAt,
} from "./marks.tsx";
import { isOnScale } from "./scales.ts";

export function Lines({
  chart,
  series,
  layout,
  box,
  publishedAt,
  handle,
}: PlotProps): ReactElement {
  const { colour, em } = use(InkContext);
  const x = (datum: Datum): number => xAt(box, layout.x.place(datum));
  const y = (value = NaN): number => yAt(box, layout.y.place(value));
  const drawable = (datum: Datum): boolean =>
    Number.isFinite(x(datum)) && isOnScale(layout.y.place(datum.y?.mean ?? NaN));
  const path = line<Datum>(x, (datum) => y(datum.y?.mean)).defined(drawable);
  const inOrder = (data: readonly Datum[]): readonly Datum[] =>
    chart.x.numeric && !chart.x.unit ? data.toSorted((a, b) => (a.x ?? 0) - (b.x ?? 0)) : data;
  return (
    <>
      {series.map((one, index) => {
        const hue = colour(hueOf(series, index));
        return (
          <g key={index}>
            <path
              d={path(inOrder(one.data)) ?? ""}
              fill="none"
              stroke={hue}
              strokeWidth={2}
              strokeDasharray={DASHES[index % DASHES.length]}
              pointerEvents="none"
            />
            {one.data.map((datum) => {
              const [published, left] = [publishedAt(datum), x(datum)];
              const across = Number.isFinite(left) ? left : box.x;
              return (
                <g key={datum.tick} {...handle(datum, one)}>
                  {published && (
                    <Diamond
                      x={across}
                      y={y(published.value)}
                      stroke={hue}
                      derived={Boolean(published.derived)}
                    />
                  )}
                  {published && (
                    <PublishedLabel
                      x={across + 0.4 * em}
                      y={y(published.value) + (index % 2 ? 1.5 : -0.8) * em}
                      anchor={across > box.x + 5 * em ? "end" : "middle"}
                      text={published.text}
                    />
                  )}
                  {datum.y && drawable(datum) ? (
                    <>
                      <circle
                        cx={left}
                        cy={y(datum.y.mean)}
                        r={em / 2}
                        fill="none"
                        pointerEvents="all"
                      />
                      <Whisker
                        x={left}
                        box={box}
                        ends={[layout.y.place(datum.y.low), layout.y.place(datum.y.high)]}
                        stroke={hue}
                      />
                      <Marker x={left} y={y(datum.y.mean)} index={index} fill={hue} />
                    </>
                  ) : (
                    (datum.y ?? datum.lack) && (
                      <Gap x={across} y={yAt(box, 0) - em * (index + 0.7)} />
                    )
                  )}
                </g>
              );
            })}
          </g>
        );
      })}
    </>
  );
}
