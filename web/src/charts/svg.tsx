// A chart as a file that stands alone, and says what made it.
// The browser build opens a message channel as it loads, which would keep Node from exiting.
import { renderToStaticMarkup } from "react-dom/server.edge";
import type { ChartData } from "../client/study/chart.ts";
import type { Overlay } from "../client/study/paper.ts";
import { Chart } from "./Chart.tsx";
import { xmlFile } from "./xml.ts";

export interface Provenance {
  readonly title: string;
  readonly version: string;
  /** The study file. */
  readonly study: string;
}

/** Shrunk to one column of a two-column paper, its labels are about 7 pt. */
const SIZE = { width: 520, height: 340 };
const WIDE = { width: 1040, height: 340 };
const MOST_BARS = 18;

export function chartSvg(chart: ChartData, about: Provenance, overlay?: Overlay): string {
  const bars =
    chart.kind === "bars" ? chart.x.ticks.length * (chart.panels[0]?.series.length ?? 1) : 0;
  const size = chart.panels.length > 1 || bars > MOST_BARS ? WIDE : SIZE;
  const markup = renderToStaticMarkup(
    <Chart {...size} chart={chart} overlay={overlay} svg={{ role: "img" }}>
      <title>{about.title}</title>
      <desc>{`Made by Offchip ${about.version} from the study in this file's metadata.`}</desc>
      <metadata>{about.study}</metadata>
    </Chart>,
  );
  return xmlFile(markup);
}
