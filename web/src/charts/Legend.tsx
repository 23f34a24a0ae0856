import { type ReactElement, use } from "react";
import type { ChartData } from "../client/study/chart.ts";
import type { Overlay } from "../client/study/paper.ts";
import { InkContext, shorten, textWidth } from "./ink.ts";
import { Block, DASHES, Diamond, Gap, hueOf, Marker, round, Whisker } from "./marks.tsx";

interface Entry {
  readonly text: string;
  /** A series by its index, or a mark that needs explaining. */
  readonly swatch: number | "paper" | "derived" | "gap" | "whisker" | null;
  readonly x: number;
  readonly y: number;
}

const SWATCH_EMS = 2.3;
const ROW_EMS = 1.55;

/** Flows the entries into rows. */
export function legendOf(
  chart: ChartData,
  published: Overlay["published"],
  width: number,
  em: number,
): { entries: Entry[]; height: number } {
  const series = chart.panels[0]?.series ?? [];
  const listed = chart.kind !== "heatmap" && series.length > 1;
  const items: Pick<Entry, "text" | "swatch">[] = [];
  if (listed && chart.seriesLabel) items.push({ text: chart.seriesLabel, swatch: null });
  if (listed) items.push(...series.map(({ label }, swatch) => ({ text: label, swatch })));
  const laid = chart.kind === "heatmap" ? [] : published;
  if (laid.some(({ derived }) => !derived)) items.push({ text: "Published", swatch: "paper" });
  if (laid.some(({ derived }) => derived))
    items.push({ text: "Derived from the paper", swatch: "derived" });
  const lacks = chart.panels.some((panel) =>
    panel.series.some(({ data }) => data.some(({ lack }) => lack)),
  );
  if (lacks) items.push({ text: "No value", swatch: "gap" });
  if (chart.whiskers) items.push({ text: chart.whiskers, swatch: "whisker" });
  let [x, y] = [em, em];
  const entries = items.map(({ text: whole, swatch }) => {
    const text = shorten(whole, width - 5 * em, em);
    const needs = textWidth(text, em) + (swatch === null ? 1.3 : SWATCH_EMS + 1.2) * em;
    if (x > em && x + needs > width) [x, y] = [em, y + ROW_EMS * em];
    x += needs;
    return { text, swatch, x: round(x - needs), y: round(y) };
  });
  return { entries, height: entries.length > 0 ? y + em : em / 2 };
}

export function Legend(props: { chart: ChartData; entries: Entry[]; id: string }): ReactElement {
  const { chart, entries, id } = props;
  const { colour, em } = use(InkContext);

  function draw({ swatch, x, y }: Entry): ReactElement | null {
    const middle = round(x + 0.95 * em);
    if (swatch === null) return null;
    if (swatch === "paper" || swatch === "derived")
      return <Diamond x={middle} y={y} derived={swatch === "derived"} />;
    if (swatch === "gap") return <Gap x={middle} y={y} />;
    if (swatch === "whisker") {
      const box = { x, y: y - em / 2, width: em, height: em };
      return <Whisker x={middle} box={box} ends={[0, 1]} stroke={colour("text")} />;
    }
    const fill = colour(hueOf(chart.panels[0]?.series ?? [], swatch));
    if (chart.kind !== "lines") {
      return (
        <Block
          x={x}
          y={y - 0.45 * em}
          width={1.9 * em}
          height={0.9 * em}
          index={swatch}
          {...{ fill, id }}
        />
      );
    }
    const dashes = DASHES[swatch % DASHES.length];
    return (
      <>
        <path
          d={`M${x} ${y}h${round(1.9 * em)}`}
          stroke={fill}
          strokeWidth={2}
          strokeDasharray={dashes}
        />
        <Marker x={middle} y={y} index={swatch} fill={fill} />
      </>
    );
  }

  return (
    <g>
      {entries.map((entry, index) => (
        <g key={index}>
          {draw(entry)}
          <text
            x={round(entry.x + (entry.swatch === null ? 0 : SWATCH_EMS * em))}
            y={entry.y}
            dy="0.35em"
            fontWeight={entry.swatch === null ? 600 : undefined}
          >
            {entry.text}
          </text>
        </g>
      ))}
    </g>
  );
}
