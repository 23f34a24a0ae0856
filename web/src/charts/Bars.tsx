import { type ReactElement, use } from "react";
import type { Datum } from "../client/study/chart.ts";
import { formatQuantity } from "../client/study/quantity.ts";
import { InkContext, textWidth } from "./ink.ts";
import {
  Block,
  Diamond,
  Gap,
  hueOf,
  type PlotProps,
  PublishedLabel,
  round,
  Whisker,
  xAt,
  yAt,
} from "./marks.tsx";
import { isOnScale } from "./scales.ts";

const WIDEST_EMS = 5;

/** Grouped bars, or stacked ones. */
export function Bars({
  chart,
  series,
  layout,
  box,
  id,
  publishedAt,
  handle,
}: PlotProps): ReactElement {
  const { colour, em } = use(InkContext);
  const stacked = chart.kind === "stacked";
  const across = stacked ? 1 : series.length;
  const band = box.width / chart.x.ticks.length;
  const pitch = Math.min((0.8 * band) / across, WIDEST_EMS * em);
  const y = (value: number): number => yAt(box, layout.y.place(value));
  const floor = chart.y.log ? yAt(box, 0) : y(0);
  const below = ({ tick }: Datum, index: number): number =>
    series
      .slice(0, stacked ? index : 0)
      .reduce((sum, { data }) => sum + (data[tick]?.y?.mean ?? 0), 0);
  const top = (datum: Datum, index: number): number => below(datum, index) + (datum.y?.mean ?? NaN);
  const isLabelled = (index: number): boolean => !stacked || index === series.length - 1;
  const label = (value: number): string => formatQuantity(value, chart.y.unit);
  const size = 0.88 * em;
  const labelsFit = series.every(({ data }, index) =>
    data.every(
      (datum) =>
        !datum.y || textWidth(label(top(datum, index)), size) <= (across > 1 ? pitch : band),
    ),
  );

  function bar(datum: Datum, index: number): ReactElement {
    const middle = round(
      xAt(box, layout.x.place(datum)) + (stacked ? 0 : index - (across - 1) / 2) * pitch,
    );
    const [start, end] = [stacked ? y(below(datum, index)) : floor, y(top(datum, index))];
    const published = isLabelled(index) ? publishedAt(datum) : undefined;
    const diamond = published && y(published.value);
    const [low, high] = datum.y && !stacked ? [y(datum.y.low), y(datum.y.high)] : [end, end];
    // Near each other, the two numbers stand above both marks, the greater on top.
    const isNear = diamond !== undefined && diamond > high - 1.9 * em;
    const lower = isNear ? Math.min(high, diamond - 0.45 * em) - 0.3 * em : high - 0.35 * em;
    const upper = isNear ? lower - 1.05 * em : (diamond ?? 0) - 0.7 * em;
    const [ours, theirs] = (diamond ?? 0) > high + 0.5 ? [upper, lower] : [lower, upper];
    // A bar that the axis cuts short has a break in it, and always its number.
    const isCut = !isOnScale(layout.y.place(top(datum, index)));
    const labelAt = end > floor ? low + 1.1 * em : ours;
    // Among narrow bars that number runs along its own, from the axis's end.
    const upright = {
      transform: `translate(${middle} ${round(end + (end < floor ? 1.2 : -0.6) * em)}) rotate(-90)`,
      textAnchor: end < floor ? "end" : "start",
      dy: "0.35em",
      stroke: colour("surface"),
      strokeWidth: 3,
      paintOrder: "stroke",
    } as const;
    const paper =
      published &&
      [`paper ${published.text}`, published.text].find(
        (text) => textWidth(text, size) <= (across > 1 ? pitch : band),
      );
    return (
      <>
        {Number.isFinite(end) ? (
          <>
            <Block
              x={middle - 0.46 * pitch}
              y={Math.min(start, end)}
              width={0.92 * pitch}
              height={Math.max(Math.abs(end - start), stacked ? 0 : 1)}
              fill={colour(hueOf(series, index))}
              {...{ index, id }}
            />
            {datum.y && !stacked && (
              <Whisker
                x={middle}
                box={box}
                ends={[layout.y.place(datum.y.low), layout.y.place(datum.y.high)]}
                stroke={colour("text")}
              />
            )}
            {isCut && (
              <path
                d={`M${round(middle - pitch / 2)} ${round(end + (end < floor ? 0.9 : -0.4) * em)}l${round(pitch)} ${round(-0.4 * em)}`}
                stroke={colour("surface")}
                strokeWidth={3}
              />
            )}
            {(labelsFit || isCut) && isLabelled(index) && (
              <text
                fontSize={round(size)}
                {...(labelsFit || across === 1
                  ? { x: middle, y: round(labelAt), textAnchor: "middle" }
                  : upright)}
              >
                {label(top(datum, index))}
              </text>
            )}
          </>
        ) : (
          (datum.y ?? datum.lack) &&
          isLabelled(index) && <Gap x={middle} y={round(floor - 0.7 * em)} />
        )}
        {diamond !== undefined && (
          <Diamond x={middle} y={diamond} derived={Boolean(published?.derived)} />
        )}
        {paper && Number.isFinite(theirs) && <PublishedLabel x={middle} y={theirs} text={paper} />}
      </>
    );
  }

  return (
    <>
      {series.map((one, index) =>
        one.data.map((datum) => (
          <g key={`${index} ${datum.tick}`} {...handle(datum, one)}>
            {bar(datum, index)}
          </g>
        )),
      )}
    </>
  );
}
