import { Download } from "lucide-react";
import { Fragment, type ReactElement } from "react";
import { useStore } from "zustand";
import type { MetricInfo } from "../../client/protocol/index.ts";
import { Button } from "../../ui/Button.tsx";
import { formatValue, plainText } from "../../ui/format.ts";
import { Prose } from "../../ui/Prose.tsx";
import { attempt } from "../../ui/refusal.ts";
import { breakDown } from "../../workspace/readouts/breakdown.ts";
import { letterOf } from "./comparison.ts";
import { VariantHeads } from "./Differences.tsx";
import { liveRun } from "./lockstep.ts";
import { type DeskProps, useEachVariant } from "./variants.ts";

/** Null for a variant that has not run to its end, as its totals would mislead. */
type Column = Record<string, number> | null;

/** Each metric of the finished runs, with its ratio to one of them and its parts. */
export function MetricTable(props: DeskProps): ReactElement {
  const runs = useEachVariant(props.desk, liveRun);
  const showEqual = useStore(props.desk.store, (state) => state.showEqual);
  const { base } = props.comparison;
  const columns = runs.map((run): Column =>
    run?.progress.state === "finished" ? run.report.metrics : null,
  );
  const known = columns.filter((column) => column !== null);
  const differs = ({ key }: MetricInfo): boolean =>
    new Set(known.map((column) => column[key] ?? 0)).size > 1;
  const all = breakDown(
    props.catalog.metrics,
    Object.assign({}, ...known) as Record<string, number>,
  );
  const groups = [...all].flatMap(([group, breakdowns]) => {
    const shown = breakdowns.filter(
      ({ total, parts }) => showEqual || known.length < 2 || [total, ...parts].some(differs),
    );
    return shown.length > 0 ? [{ group, shown }] : [];
  });
  const notes = runs.flatMap(
    (run, index) => run?.report.notes.map((note) => `${letterOf(index)}: ${note}`) ?? [],
  );
  return (
    <>
      <div className="metric-tools">
        <h2>Metrics of the whole run</h2>
        <label>
          <input
            type="checkbox"
            checked={showEqual}
            onChange={(event) => props.desk.showEqual(event.target.checked)}
          />
          Show equal ones too
        </label>
        <label>
          Ratios to
          <select
            value={base}
            onChange={(event) => props.desk.takeRatiosTo(Number(event.target.value))}
          >
            {runs.map((_, index) => (
              <option key={index} value={index}>
                {letterOf(index)}
              </option>
            ))}
          </select>
        </label>
        <Button
          icon={Download}
          title="A file that offchip sweep repeats"
          onClick={() => attempt("It could not be saved.", props.desk.save())}
        >
          Save as a study
        </Button>
      </div>
      <table className="compare-table" aria-label="Metrics">
        <VariantHeads {...props} corner="Metric" />
        {groups.map(({ group, shown }) => (
          <tbody key={group}>
            <tr>
              <th scope="rowgroup" colSpan={columns.length + 1} className="eyebrow">
                {group}
              </th>
            </tr>
            {shown.map(({ total, parts }) => (
              <Fragment key={total.key}>
                {[total, ...parts.filter(({ key }) => known.some((column) => column[key]))].map(
                  (metric) => (
                    <MetricRow key={metric.key} {...{ metric, total, columns, base }} />
                  ),
                )}
              </Fragment>
            ))}
          </tbody>
        ))}
      </table>
      {notes.map((note) => (
        <p key={note} className="muted">
          <Prose text={note} />
        </p>
      ))}
    </>
  );
}

interface RowProps {
  metric: MetricInfo;
  /** The metric itself, or the total that it is a part of, which sets the bars' scale. */
  total: MetricInfo;
  columns: Column[];
  base: number;
}

function MetricRow({ metric, total, columns, base }: RowProps): ReactElement {
  const longest = Math.max(...columns.map((column) => column?.[total.key] ?? 0));
  const baseline = columns[base]?.[metric.key];
  return (
    <tr
      data-metric={metric.key}
      data-part={metric !== total || undefined}
      data-kind={metric.data ?? "control"}
    >
      <th scope="row" title={plainText(metric.help)}>
        {metric.label}
      </th>
      {columns.map((column, index) => {
        const value = column?.[metric.key];
        const ratio = index !== base && baseline && value !== undefined ? value / baseline : null;
        return (
          <td key={index}>
            <div className="metric-cell">
              <data value={value}>
                {value === undefined ? "–" : formatValue(value, metric.unit)}
              </data>
              <svg aria-hidden>
                <rect
                  width={`${Math.min((value ?? 0) / (longest || 1), 1) * 100}%`}
                  height="100%"
                  rx={2}
                />
              </svg>
              <span className="metric-ratio">
                {ratio !== null && `${formatValue(ratio, "ratio")}×`}
              </span>
            </div>
          </td>
        );
      })}
    </tr>
  );
}
