// A study's results in words: the chart as a table, and what went wrong.
import type { ChartData } from "./chart.ts";
import { describePoint, type Plan, type Point, type Run } from "./plan.ts";
import { formatQuantity } from "./quantity.ts";
import type { ResultLookup } from "./results.ts";

export interface ValueTable {
  readonly title: string;
  readonly head: readonly string[];
  readonly rows: readonly { label: string; cells: { text: string; point: Point }[] }[];
}

/** One for each panel: a row for each x, and a column for each series. */
export function valueTables({ panels, x, y }: ChartData): ValueTable[] {
  const show = (value: number): string => formatQuantity(value, y.unit, 4);
  return panels.map(({ title, series }) => ({
    title: [y.label, title].filter(Boolean).join(": "),
    head: [x.axisLabel || "Point", ...series.map(({ label }) => label)],
    rows: x.ticks.map((label, tick) => ({
      label: label || "The scenario",
      cells: series
        .flatMap(({ data }) => data[tick] ?? [])
        .map(({ y: value, lack, point }) => {
          if (!value) return { point, text: lack ? "no value" : "…" };
          const spread =
            value.low < value.high ? ` (${show(value.low)} to ${show(value.high)})` : "";
          return { point, text: show(value.mean) + spread };
        }),
    })),
  }));
}

export interface Trouble {
  /** "refused", "failed", or "note" for what a run that did finish remarked. */
  readonly status: string;
  readonly text: string;
  readonly places: { readonly name: string; readonly run: Run }[];
}

/** Each distinct reason or note once, with the points that it concerns. */
export function troubles({ points, axes }: Plan, results: ResultLookup): Trouble[] {
  const found = new Map<string, Trouble>();
  const seen = new Set<string>();
  for (const role of ["runs", "baseline"] as const) {
    for (const point of points) {
      const where = describePoint(axes, point.at) || "The scenario";
      const name = role === "runs" ? where : `the baseline of ${where}`;
      for (const run of point[role]) {
        const result = seen.has(run.key) ? undefined : results.get(run.key);
        seen.add(run.key);
        if (!result) continue;
        // An axis that is idle at every point has a note of its own; at some, it is to be expected.
        const idle = (note: string): boolean => /^`[\w.]+` is ignored/.test(note);
        const texts =
          result.status === "ok" ? result.notes.filter((note) => !idle(note)) : [result.reason];
        for (const text of texts) {
          const status = result.status === "ok" ? "note" : result.status;
          const trouble = found.get(text) ?? { status, text, places: [] };
          if (trouble.places.at(-1)?.name !== name) trouble.places.push({ name, run });
          found.set(text, trouble);
        }
      }
    }
  }
  return [...found.values()].sort(
    (a, b) => Number(a.status === "note") - Number(b.status === "note"),
  );
}
