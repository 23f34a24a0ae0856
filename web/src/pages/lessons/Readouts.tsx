import type { ReactElement } from "react";
import type { MetricInfo } from "../../client/protocol/index.ts";
import { useSessionState } from "../../session/context.ts";
import { formatValue, plainText } from "../../ui/format.ts";

/** A part of a total, such as `memory.reads.mac`, is named with that total. */
export function nameOf({ key, label }: MetricInfo, metrics: MetricInfo[]): string {
  const total = metrics.find((metric) => metric.key === key.replace(/\.[^.]*$/, ""));
  return total && total.key !== key ? `${total.label}: ${label}` : label;
}

/** The metrics that a scene shows, as they stand at this step. */
export function Readouts({ keys }: { keys: string[] }): ReactElement | null {
  const metrics = useSessionState(({ catalog }) => catalog?.metrics) ?? [];
  const values = useSessionState(({ frame }) => frame?.metrics);
  const shown = keys.flatMap((key) => metrics.filter((metric) => metric.key === key));
  if (shown.length === 0) return null;
  return (
    <dl className="lesson-readouts">
      {shown.map((metric) => {
        const value = values?.[metric.key];
        return (
          <div key={metric.key} title={plainText(metric.help)}>
            <dt>{nameOf(metric, metrics)}</dt>
            <dd>{value === undefined ? "–" : formatValue(value, metric.unit)}</dd>
          </div>
        );
      })}
    </dl>
  );
}
