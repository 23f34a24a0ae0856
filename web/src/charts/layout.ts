// Where the parts of a chart go: the legend, the panels, and the labels along their edges.
import type { ChartData, Datum } from "../client/study/chart.ts";
import type { Overlay } from "../client/study/paper.ts";
import { shorten, textWidth, wrap } from "./ink.ts";
import { positionScale, type Scale, valueScale } from "./scales.ts";

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface XAxis {
  /** From 0 to 1; not finite if the datum has no place. */
  place(datum: Datum): number;
  readonly labels: readonly { at: number; lines: string[] }[];
  readonly slanted: boolean;
  readonly height: number;
  readonly title: string;
}

export interface Layout {
  readonly x: XAxis;
  readonly y: Scale;
  readonly boxes: readonly Box[];
  readonly height: number;
}

export interface Room {
  readonly width: number;
  /** What one row of panels may take; more rows make the chart taller. */
  readonly height: number;
  readonly top: number;
  readonly em: number;
}

const SLANTED_EMS = 16;
const LEAST_PANEL_EMS = 15;
export const ROW_LABEL_EMS = 11;

const allData = ({ panels }: ChartData): Datum[] =>
  panels.flatMap(({ series }) => series.flatMap(({ data }) => data));

function valuesShown(chart: ChartData, overlay: Overlay | undefined): number[] {
  const own = allData(chart).flatMap(({ y }) => (y ? [y.low, y.high] : []));
  if (chart.kind === "heatmap") return allData(chart).flatMap(({ y }) => y?.mean ?? []);
  const stacks = chart.panels.flatMap(({ series }) =>
    chart.x.ticks.map((_, tick) =>
      series.reduce((sum, { data }) => sum + (data[tick]?.y?.mean ?? 0), 0),
    ),
  );
  const laid = [...(overlay?.published ?? []), ...(overlay?.marks ?? [])].map(({ value }) => value);
  const { parity, log } = chart.y;
  // A length must start at zero; a line of ratios may start at its baseline.
  const floor = log ? [] : chart.kind === "lines" ? [parity ?? 0] : [0];
  const values = [...(chart.kind === "stacked" ? stacks : own), ...laid];
  // A published value adds a line of text above its bar.
  const room = (log ? 1.2 : 1.07) ** (overlay?.published.length ? 2.5 : 1);
  const headroom = chart.kind === "lines" ? [] : values.map((value) => value * room);
  return [...values, ...headroom, ...floor, ...(parity === null ? [] : [parity])];
}

export function layOut(chart: ChartData, overlay: Overlay | undefined, room: Room): Layout {
  const { em, top } = room;
  const count = chart.panels.length;
  const fit = Math.max(1, Math.floor((room.width - 5 * em) / (LEAST_PANEL_EMS * em)));
  const rows = Math.ceil(count / fit);
  const columns = Math.ceil(count / rows);
  const rowHeight = Math.max((room.height - top - 2 * em) / rows, 14 * em);
  const tickCount = Math.max(3, Math.round(rowHeight / (4.5 * em)));
  const y = valueScale(valuesShown(chart, overlay), chart.y.unit, {
    log: chart.y.log,
    count: tickCount,
    floor: chart.y.parity,
    min: chart.y.min,
    max: chart.y.max,
  });
  const heat = chart.kind === "heatmap";
  const widest = (texts: string[]): number => Math.max(0, ...texts.map((t) => textWidth(t, em)));
  const tickWidth = widest(y.ticks.map(({ label }) => label));
  const rowNames = heat ? (chart.panels[0]?.series.map(({ label }) => label) ?? []) : [];
  const margin = 2.6 * em + (heat ? Math.min(widest(rowNames), ROW_LABEL_EMS * em) : tickWidth);
  const right = heat ? 5 * em + tickWidth : 1.5 * em;
  const gap = 1.5 * em;
  const widthAfter = (left: number): number =>
    Math.max(em, (room.width - left - right - gap * (columns - 1)) / columns);
  // A slanted label reaches as far to the left as it does down.
  const trial = xAxis(chart, widthAfter(margin), em);
  const left = Math.max(
    margin,
    trial.slanted
      ? 0.71 * widest(chart.x.ticks.slice(0, 1).map((text) => shorten(text, SLANTED_EMS * em, em)))
      : 0,
  );
  const width = widthAfter(left);
  const x = xAxis(chart, width, em);
  const heading =
    ((chart.panels[0]?.title ? 1.9 : 0.7) + (chart.y.max === undefined ? 0 : 0.8)) * em;
  const height = Math.max(rowHeight - heading - Math.min(x.height, 4 * em), 8 * em);
  const pitch = heading + height + x.height;
  const boxes = chart.panels.map((_, index) => ({
    x: left + (index % columns) * (width + gap),
    y: top + Math.floor(index / columns) * pitch + heading,
    width,
    height,
  }));
  return { x, y, boxes, height: top + rows * pitch + 2 * em };
}

function xAxis(chart: ChartData, width: number, em: number): XAxis {
  const { ticks, numeric, unit, log, label: title } = chart.x;
  if (!numeric) {
    const at = (tick: number): number => (tick + 0.5) / ticks.length;
    return { title, place: ({ tick }) => at(tick), ...categories(ticks, at, width, em) };
  }
  const data = allData(chart);
  const values = [...new Set(data.flatMap(({ x }) => x ?? []))];
  const scale =
    unit && valueScale(values, unit, { log, count: Math.max(2, Math.round(width / (7 * em))) });
  const place = scale?.place ?? positionScale(values, log);
  const marks = scale?.ticks ?? ticks.map((label, n) => ({ label, at: place(data[n]?.x ?? NaN) }));
  // The ends matter most, so labels that would collide give way from the right.
  let edge = Infinity;
  const labels = marks
    .filter(({ at }) => Number.isFinite(at))
    .toSorted((a, b) => b.at - a.at)
    .flatMap(({ at, label }) => {
      const half = textWidth(label, em) / 2 + em / 3;
      if (at * width + half > edge) return [];
      edge = at * width - half;
      return { at, lines: [label] };
    });
  const height = 1.9 * em;
  return {
    title: title + (scale?.suffix ?? ""),
    place: ({ x }) => place(x ?? NaN),
    labels,
    slanted: false,
    height,
  };
}

function categories(
  ticks: readonly string[],
  at: (tick: number) => number,
  width: number,
  em: number,
): Pick<XAxis, "labels" | "slanted" | "height"> {
  const room = width / ticks.length - em / 3;
  const wrapped = ticks.map((text, tick) => ({ at: at(tick), lines: wrap(text, room, em) }));
  const deepest = Math.max(...wrapped.map(({ lines }) => lines.length));
  const fits = wrapped.every(({ lines }) => lines.every((line) => textWidth(line, em) <= room));
  if (fits && deepest <= 3)
    return { labels: wrapped, slanted: false, height: (0.7 + 1.2 * deepest) * em };
  const every = Math.ceil((1.5 * em * ticks.length) / width);
  const texts = ticks.map((text) => shorten(text, SLANTED_EMS * em, em));
  return {
    labels: texts.flatMap((text, tick) => (tick % every ? [] : { at: at(tick), lines: [text] })),
    slanted: true,
    height: 1.8 * em + 0.71 * Math.max(...texts.map((text) => textWidth(text, em))),
  };
}
