// One SVG that needs no style sheet, so that the page and an exported file draw the same thing.
import { type ReactElement, type ReactNode, type SVGProps, use, useId } from "react";
import type { ChartData, Datum } from "../client/study/chart.ts";
import type { Overlay } from "../client/study/paper.ts";
import { Bars } from "./Bars.tsx";
import { Frame, Levels } from "./Frame.tsx";
import { HeatMap, Ramp } from "./HeatMap.tsx";
import { InkContext, textWidth } from "./ink.ts";
import { layOut } from "./layout.ts";
import { Legend, legendOf } from "./Legend.tsx";
import { Lines } from "./Lines.tsx";
import { HATCHES, type PlotProps, round } from "./marks.tsx";

const PLOTS = { lines: Lines, bars: Bars, stacked: Bars, heatmap: HeatMap };

interface ChartProps {
  chart: ChartData;
  overlay?: Overlay;
  width: number;
  /** A chart of many panels grows beyond it. */
  height: number;
  handle?: PlotProps["handle"];
  svg?: SVGProps<SVGSVGElement>;
  children?: ReactNode;
}

export function publishedAt(
  chart: ChartData,
  overlay: Overlay | undefined,
  { point, summary }: Datum,
): Overlay["published"][number] | undefined {
  if (summary) return undefined;
  return overlay?.published.find(({ at }) =>
    chart.shownAxes.every((axis, n) => point.at[axis] === at[n]),
  );
}

export function Chart(props: ChartProps): ReactElement {
  const { chart, overlay, width, handle = () => ({}) } = props;
  const { colour, em, font } = use(InkContext);
  const id = `hatch${useId().replace(/\W/g, "")}`;
  const legend = legendOf(chart, overlay?.published ?? [], width, em);
  const layout = layOut(chart, overlay, { width, height: props.height, top: legend.height, em });
  const height = Math.ceil(layout.height);
  const [first, last] = [layout.boxes[0], layout.boxes.at(-1)];
  const [top, bottom] = [first?.y ?? 0, last ? last.y + last.height : 0];
  const right = Math.max(...layout.boxes.map((box) => box.x + box.width));
  const heat = chart.kind === "heatmap";
  const valueTitle = chart.y.label + layout.y.suffix;
  const Plot = PLOTS[chart.kind];
  const upright = (text: string, x: number): ReactElement => (
    <text
      transform={`translate(${round(x)} ${round((top + bottom) / 2)}) rotate(-90)`}
      fontSize={round(em * Math.min(1, (bottom - top + 2 * em) / textWidth(text, 1.05 * em)))}
    >
      {text}
    </text>
  );
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      {...{ width, height }}
      viewBox={`0 0 ${width} ${height}`}
      fontFamily={font}
      fontSize={em}
      fill={colour("text")}
      {...props.svg}
    >
      {props.children}
      <defs>
        {HATCHES.map(
          (path, index) =>
            path && (
              <pattern
                key={index}
                id={`${id}-${index}`}
                width={8}
                height={8}
                patternUnits="userSpaceOnUse"
              >
                <path d={path} stroke={colour("surface")} strokeOpacity={0.55} strokeWidth={1.2} />
              </pattern>
            ),
        )}
      </defs>
      <rect {...{ width, height }} fill={colour("surface")} />
      <Legend chart={chart} entries={legend.entries} id={id} />
      {layout.boxes.map((box, index) => {
        const { title = "", series = [] } = chart.panels[index] ?? {};
        const frame = { chart, layout, box };
        return (
          <g key={index}>
            <Frame {...frame} title={title} />
            <Plot
              {...frame}
              {...{ series, id, handle }}
              publishedAt={(datum) => publishedAt(chart, overlay, datum)}
            />
            {!heat && <Levels {...frame} marks={overlay?.marks ?? []} />}
          </g>
        );
      })}
      {heat && (
        <Ramp layout={layout} box={{ x: right + em, y: top, width: em, height: bottom - top }} />
      )}
      <g textAnchor="middle" fontWeight={600}>
        {upright(heat ? chart.seriesLabel : valueTitle, 1.2 * em)}
        {heat && upright(valueTitle, width - 0.6 * em)}
        <text x={round(((first?.x ?? 0) + right) / 2)} y={round(height - 0.7 * em)}>
          {layout.x.title}
        </text>
      </g>
    </svg>
  );
}
