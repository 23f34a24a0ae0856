import { ChevronDown, SlidersHorizontal, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Catalog, ChartKind, ChartSpec, Normalising } from "../../../client/protocol/index.ts";
import type { ChartData } from "../../../client/study/chart.ts";
import { defaultMetric } from "../../../client/study/default-metric.ts";
import type { Findings } from "../../../client/study/export.ts";
import { Button, IconButton } from "../../../ui/Button.tsx";
import type { Option } from "../../../ui/settings.ts";
import { Tick } from "../../../ui/Tick.tsx";
import { revalued } from "../work/axes.ts";
import { editChart } from "../work/draft.ts";
import { Value } from "./controls.tsx";
import { type Pickable, PickButton } from "./Picker.tsx";

const options = (labels: Record<string, string>): Option[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

const KINDS = options({
  lines: "Lines",
  bars: "Bars",
  stacked: "Stacked bars",
  heatmap: "Heat map",
});
const NORMALISINGS = options({
  "": "As measured",
  ratio: "÷ baseline",
  inverse: "Baseline ÷ value",
  overhead: "Overhead, %",
  gain: "Reduction, %",
  difference: "Minus baseline",
});

const formula = (text: string): Pickable | null =>
  /[+*/(]| - /.test(text)
    ? {
        key: text,
        label: "Use this formula",
        group: "Formula",
        help: "Metrics and numbers, with + - * / and brackets.",
      }
    : null;

export function ChartForm(props: {
  findings: Findings;
  chart?: ChartData;
  catalog: Catalog;
}): ReactElement {
  const { study, plan, results } = props.findings;
  const spec = study.chart;
  const [more, setMore] = useState(false);
  const change = (fields: Partial<ChartSpec>): void => editChart(fields);
  const revalue = (fields: Partial<ChartSpec>): void => change(revalued(spec, fields));
  const written = spec.metrics.length > 0 ? spec.metrics : [defaultMetric(plan, results)];
  const reported = plan.runs
    .map(({ key }) => results.get(key))
    .flatMap((result) => (result?.status === "ok" ? [result.metrics] : []));
  const available = props.catalog.metrics.filter(
    ({ key }) => reported.length === 0 || reported.some((values) => key in values),
  );
  const nameOf = (text: string): string =>
    props.catalog.metrics.find(({ key }) => key === text)?.label ?? text;
  const axes = plan.axes.map(({ name, label }) => ({ value: name, label }));
  const [x = "", series = ""] = [props.chart?.xAxis, props.chart?.seriesAxis].map(
    (axis) => axes[axis ?? -1]?.value,
  );
  const mean = (name: string): string[] => spec.mean.filter((other) => other !== name);
  return (
    <section className="chart-form" aria-label="Chart">
      <div className="chart-row">
        <div className="study-value" role="group" aria-label="Metrics">
          <span>Metric</span>
          <div className="chart-metrics">
            {written.map((text, index) => (
              <span key={index}>
                <PickButton
                  title="Choose a metric"
                  items={available}
                  typed={formula}
                  onPick={(key) => revalue({ metrics: written.with(index, key) })}
                >
                  {nameOf(text)} <ChevronDown aria-hidden />
                </PickButton>
                {written.length > 1 && (
                  <IconButton
                    icon={X}
                    label={`Remove ${nameOf(text)}`}
                    onClick={() => revalue({ metrics: written.toSpliced(index, 1) })}
                  />
                )}
              </span>
            ))}
          </div>
        </div>
        {Object.keys(study.baseline).length > 0 && (
          <Value
            label="Shown"
            value={spec.normalise ?? ""}
            options={NORMALISINGS}
            onChange={(how) => revalue({ normalise: (how as Normalising | "") || null })}
          />
        )}
        <Value
          label="Drawn as"
          value={spec.kind}
          options={KINDS}
          onChange={(kind) =>
            change({ kind: kind as ChartKind, geomean: spec.geomean && kind !== "stacked" })
          }
        />
        {axes.length > 1 && (
          <Value
            label="Across"
            value={x}
            options={axes}
            onChange={(name) =>
              change({ x: name, series: name === series ? x : series, mean: mean(name) })
            }
          />
        )}
        {spec.kind === "lines" && props.chart?.x.numeric && (
          <Tick label="Log x" checked={spec.logX} onChange={(logX) => change({ logX })} />
        )}
        {spec.kind !== "stacked" && (
          <Tick
            label={spec.kind === "heatmap" ? "Log colours" : "Log y"}
            checked={spec.logY}
            onChange={(logY) => change({ logY })}
          />
        )}
        <Button
          tone="quiet"
          icon={SlidersHorizontal}
          aria-expanded={more}
          onClick={() => setMore(!more)}
        >
          More
        </Button>
      </div>
      {more && (
        <div className="chart-row">
          <Value
            label="Name of the value"
            value={spec.label}
            onChange={(label) => change({ label })}
          />
          <Value label="Axis from" value={spec.yMin} onChange={(yMin) => change({ yMin })} />
          <Value label="Axis to" value={spec.yMax} onChange={(yMax) => change({ yMax })} />
          {spec.kind !== "stacked" && spec.normalise !== "difference" && (
            <Tick
              label="Geometric mean"
              checked={spec.geomean}
              onChange={(geomean) => change({ geomean })}
            />
          )}
          {study.seeds > 1 && (
            <Tick
              label="95% intervals"
              checked={spec.confidence}
              onChange={(confidence) => change({ confidence })}
            />
          )}
          {axes.length > 2 && series && (
            <Value
              label={spec.kind === "heatmap" ? "Rows" : "Colours"}
              value={series}
              options={axes}
              onChange={(name) =>
                change({ series: name, x: name === x ? series : x, mean: mean(name) })
              }
            />
          )}
          {spec.kind === "lines" && (
            <Value
              label="Place points by"
              value={spec.xMetric}
              options={[
                { value: "", label: "The axis's values" },
                ...available.map(({ key, label }) => ({ value: key, label: `${label} (${key})` })),
              ]}
              onChange={(xMetric) => change({ xMetric })}
            />
          )}
          {axes
            .filter(({ value }) => value !== x)
            .map(({ value, label }) => (
              <Tick
                key={value}
                label={`Average over ${label}`}
                checked={spec.mean.includes(value)}
                onChange={(on) =>
                  change({
                    x,
                    mean: on ? [...spec.mean, value] : mean(value),
                    series: spec.series === value ? "" : spec.series,
                  })
                }
              />
            ))}
          <PickButton
            title="Add a metric"
            items={available}
            typed={formula}
            onPick={(key) => revalue({ metrics: [...written, key] })}
          />
        </div>
      )}
    </section>
  );
}
