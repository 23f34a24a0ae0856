// The small pieces that every kind of chart draws with.
import {
  symbol,
  symbolCircle,
  symbolCross,
  symbolSquare,
  symbolStar,
  symbolTriangle,
  symbolWye,
} from "d3";
import { type ReactElement, type SVGProps, use } from "react";
import type { ChartData, Datum, Series } from "../client/study/chart.ts";
import { HUES, InkContext } from "./ink.ts";
import type { Box, Layout } from "./layout.ts";
import { isOnScale } from "./scales.ts";

/** What a panel's marks are drawn from. */
export interface PlotProps {
  readonly chart: ChartData;
  readonly series: readonly Series[];
  readonly layout: Layout;
  readonly box: Box;
  /** Prefixes the ids of this chart's patterns. */
  readonly id: string;
  publishedAt(datum: Datum): { value: number; text: string; derived: string } | undefined;
  /** Makes a mark interactive, on screen. */
  handle(datum: Datum, series: Series): SVGProps<SVGGElement>;
}

const SHAPES = [symbolCircle, symbolSquare, symbolTriangle, symbolCross, symbolStar, symbolWye];
export const DASHES = [undefined, "7 3", "2 3", "9 3 2 3"];
const [RISING, FALLING] = ["M-1 1l2-2M0 8l8-8M7 9l2-2", "M-1 7l2 2M0 0l8 8M7-1l2 2"];
export const HATCHES = ["", RISING, "M3 4h2", FALLING, "M4 0v8", RISING + FALLING, "M0 4h8"];

/** The first part of each kind of data has that kind's colour; the rest take the hues left over. */
export function hueOf(series: readonly Series[], index: number): string {
  const free = HUES.filter((hue) => !series.some(({ kind }) => kind === hue));
  const own = series.map(({ kind }, at) =>
    series.findIndex((one) => one.kind === kind) === at ? kind : null,
  );
  const rank = own.slice(0, index).filter((kind) => !kind).length;
  return own[index] ?? free[rank % free.length] ?? "control";
}

export const round = (length: number): number => Math.round(length * 100) / 100;
export const xAt = (box: Box, share: number): number => round(box.x + share * box.width);
/** What lies beyond an axis that is cut stops at its end. */
export const yAt = (box: Box, share: number): number =>
  round(box.y + (1 - Math.min(Math.max(share, 0), 1)) * box.height);

interface At {
  x: number;
  y: number;
}

export function Marker({ x, y, index, fill }: At & { index: number; fill: string }): ReactElement {
  const { em, colour } = use(InkContext);
  const path = symbol(SHAPES[index % SHAPES.length], 0.36 * em * em)() ?? "";
  return (
    <path d={path} transform={`translate(${x} ${y})`} fill={fill} stroke={colour("surface")} />
  );
}

/** The paper's value. One that we derived from the paper has a dot in it. */
export function Diamond(props: At & { stroke?: string; derived?: boolean }): ReactElement {
  const { x, y, stroke, derived } = props;
  const { em, colour } = use(InkContext);
  const r = round(0.42 * em);
  return (
    <path
      d={`M${x} ${round(y - r)}l${r} ${r}l${-r} ${r}l${-r} ${-r}z${derived ? `M${round(x - 0.5)} ${round(y - 0.5)}h1v1h-1z` : ""}`}
      fill={colour("surface")}
      stroke={stroke ?? colour("text")}
      strokeWidth={1.75}
    />
  );
}

/** The paper's value in words, in a style that ours never has. */
export function PublishedLabel({
  x,
  y,
  text,
  anchor = "middle",
}: At & { text: string; anchor?: "middle" | "end" }): ReactElement {
  const { em, colour } = use(InkContext);
  return (
    <text
      x={round(x)}
      y={round(y)}
      textAnchor={anchor}
      fontSize={round(0.88 * em)}
      fontStyle="italic"
      fill={colour("text-muted")}
    >
      {text}
    </text>
  );
}

/** Stands where a point has no value, or none that the scale can hold. */
export function Gap({ x, y }: At): ReactElement {
  const { em, colour } = use(InkContext);
  return (
    <>
      <circle cx={x} cy={y} r={round(0.6 * em)} fill="none" pointerEvents="all" />
      <path d={`M${x - 4} ${y - 4}l8 8m0-8l-8 8`} stroke={colour("bad")} strokeWidth={2} />
    </>
  );
}

/** `ends` are shares of the axis. One that lies beyond it has no cap. */
export function Whisker(props: {
  x: number;
  box: Box;
  ends: readonly [number, number];
  stroke: string;
}): ReactElement | null {
  const { x, box, ends, stroke } = props;
  const [low, high] = [yAt(box, ends[0]), yAt(box, ends[1])];
  if (!(low - high > 0.5)) return null;
  const caps = ends.filter(isOnScale).map((end) => `M${x - 3} ${yAt(box, end)}h6`);
  return <path d={`M${x} ${low}V${high}${caps.join("")}`} fill="none" stroke={stroke} />;
}

/** Hatching tells bars apart without their colour. */
export function Block(props: Box & { index: number; fill: string; id: string }): ReactElement {
  const { index, fill, id } = props;
  const [x, y, width, height] = [props.x, props.y, props.width, props.height].map(round);
  const hatch = index % HATCHES.length;
  return (
    <>
      <rect {...{ x, y, width, height, fill }} />
      {hatch > 0 && <rect {...{ x, y, width, height }} fill={`url(#${id}-${hatch})`} />}
    </>
  );
}
