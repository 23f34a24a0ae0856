// A chart on the page: it fits its box, reads out the point under the pointer or the focus, and
// opens a point on a click or Enter. The points are one stop for Tab, with arrows between them.
import {
  type KeyboardEvent,
  type ReactElement,
  type SVGProps,
  useDeferredValue,
  useState,
} from "react";
import type { ChartData, Datum, Series } from "../client/study/chart.ts";
import type { Overlay } from "../client/study/paper.ts";
import type { Point } from "../client/study/plan.ts";
import { formatQuantity } from "../client/study/quantity.ts";
import { useSize } from "../ui/useSize.ts";
import { Chart, publishedAt } from "./Chart.tsx";
import { InkContext, screenInk } from "./ink.ts";
import "./charts.css";

interface LiveChartProps {
  chart: ChartData;
  overlay?: Overlay;
  title: string;
  onOpen(point: Point): void;
}

const LABEL_REMS = 0.875;

export function LiveChart({ chart, overlay, title, onOpen }: LiveChartProps): ReactElement {
  const [ref, size] = useSize();
  // A page of charts then draws them in slices.
  const width = useDeferredValue(size.width);
  const [stop, setStop] = useState(0);
  const [active, setActive] = useState<number | null>(null);
  const em = LABEL_REMS * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const drawn = chart.panels.flatMap(({ series }) =>
    series.flatMap((one) =>
      one.data.filter(({ y, lack }) => y ?? lack).map((datum) => ({ datum, one })),
    ),
  );
  const order = new Map(drawn.map(({ datum }, index) => [datum, index]));

  function describe(datum: Datum, series: Series): string {
    const { y, lack, name } = datum;
    const show = (value: number): string => formatQuantity(value, chart.y.unit, 4);
    const published = publishedAt(chart, overlay, datum);
    const spread = y && y.low < y.high ? ` (seeds: ${show(y.low)} to ${show(y.high)})` : "";
    const across =
      chart.x.unit &&
      datum.x !== null &&
      `${chart.x.label} ${formatQuantity(datum.x, chart.x.unit)}`;
    const subject = [name, across, !chart.seriesLabel && series.label].filter(Boolean).join(", ");
    return `${subject}: ${y ? show(y.mean) + spread : lack}${published ? `; ${published.derived ? "derived from the paper" : "published"} ${published.text}` : ""}`;
  }

  function onKeyDown(event: KeyboardEvent<SVGGElement>, index: number, datum: Datum): void {
    const row = chart.x.ticks.length;
    const moves: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowDown: -row,
      ArrowUp: row,
    };
    const move = moves[event.key];
    if (move === undefined && event.key !== "Enter") return;
    event.preventDefault();
    if (move === undefined) return onOpen(datum.point);
    const points =
      event.currentTarget.ownerSVGElement?.querySelectorAll<SVGGElement>(".chart-point");
    points?.[index + move]?.focus();
  }

  function handle(datum: Datum, series: Series): SVGProps<SVGGElement> {
    const index = order.get(datum);
    if (index === undefined) return {};
    return {
      className: "chart-point",
      role: "link",
      "aria-label": describe(datum, series),
      tabIndex: index === Math.min(stop, drawn.length - 1) ? 0 : -1,
      onClick: () => onOpen(datum.point),
      onKeyDown: (event) => onKeyDown(event, index, datum),
      onPointerEnter: () => setActive(index),
      onPointerLeave: () => setActive(null),
      onBlur: () => setActive(null),
      onFocus: () => {
        setStop(index);
        setActive(index);
      },
    };
  }

  const shown = active === null ? undefined : drawn[active];
  const height = Math.max(18 * em, Math.min(0.6 * width, window.innerHeight - 21 * em));
  return (
    <div ref={ref} className="live-chart">
      {width > 0 && (
        <InkContext value={screenInk(em)}>
          <Chart
            {...{ chart, overlay, height, handle }}
            width={Math.floor(width)}
            svg={{ role: "group", "aria-label": `Chart: ${title || chart.y.label}` }}
          />
        </InkContext>
      )}
      <p className="chart-readout" data-idle={!shown}>
        {shown
          ? describe(shown.datum, shown.one)
          : "Point at a value to read it. Click it to open that run in the workbench."}
      </p>
    </div>
  );
}
