import type { MetricInfo } from "../../client/protocol/index.ts";

export interface Breakdown {
  total: MetricInfo;
  parts: MetricInfo[];
}

/** The metrics that a run has, by group, each total with the metrics whose keys extend its own. */
export function breakDown(
  metrics: MetricInfo[],
  values: Record<string, number>,
): Map<string, Breakdown[]> {
  const present = metrics.filter(({ key }) => key in values);
  const totalOf = ({ key }: MetricInfo): MetricInfo | undefined =>
    present.find((other) => key.startsWith(`${other.key}.`));
  const groups = new Map<string, Breakdown[]>();
  for (const total of present.filter((metric) => !totalOf(metric))) {
    const parts = present.filter(({ key }) => key.startsWith(`${total.key}.`));
    groups.set(total.group, [...(groups.get(total.group) ?? []), { total, parts }]);
  }
  return groups;
}
