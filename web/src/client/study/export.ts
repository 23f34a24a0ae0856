// A study's results as tidy rows: one for each point and seed.
import type { Core } from "../core.ts";
import { formatLink, packScenario, WORKBENCH } from "../link.ts";
import type { Study } from "../protocol/index.ts";
import type { PlannedAxis } from "./axes.ts";
import { defaultMetric } from "./default-metric.ts";
import { parseFormula } from "./formula.ts";
import { studyNotes } from "./notes.ts";
import type { Plan, Point, Run } from "./plan.ts";
import { parseQuantity } from "./quantity.ts";
import { normalise, type Reading } from "./reading.ts";
import type { Result, ResultLookup } from "./results.ts";

export interface Findings {
  readonly study: Study;
  readonly plan: Plan;
  readonly results: ResultLookup;
}

interface Row {
  readonly point: Point;
  readonly run: Run;
  readonly result?: Result;
  /** Absent if the study has none. */
  readonly baseline?: Result | typeof PENDING;
}

const PENDING = { status: "pending" } as const;

type Cell = string | number | undefined;
type Column = [name: string, cell: (row: Row) => Cell];

function* rowsOf({ plan, results }: Findings): Generator<Row> {
  for (const point of plan.points) {
    for (const [seed, run] of point.runs.entries()) {
      const baseline = point.baseline[seed];
      yield {
        point,
        run,
        result: results.get(run.key),
        baseline: baseline && (results.get(baseline.key) ?? PENDING),
      };
    }
  }
}

/** A spreadsheet would run text that begins like a formula, so such text gets an apostrophe. */
export function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The value as written, and beside it a plain number if it has a unit. */
function axisColumns({ name, ticks }: PlannedAxis, axis: number): Column[] {
  const written: Column = [name, ({ point }) => ticks[point.at[axis] ?? 0]?.value];
  const numbers = ticks.map(({ value }) => parseQuantity(value));
  const [family, other] = new Set(numbers.flatMap((number) => number?.family || []));
  if (!family || other) return [written];
  return [written, [`${name}_${family}`, ({ point }) => numbers[point.at[axis] ?? 0]?.value]];
}

function chartColumns(core: Core, { study, plan, results }: Findings): Column[] {
  const { metrics, normalise: how } = study.chart;
  const declared = core.catalog().metrics;
  const first = (reading: Reading): Cell =>
    reading && "values" in reading ? reading.values[0] : undefined;
  return (metrics.length > 0 ? metrics : [defaultMetric(plan, results)]).flatMap((text) => {
    const formula = parseFormula(text, declared);
    const read = (result: Row["baseline"]): Reading => {
      const value = result?.status === "ok" ? formula.evaluate(result.metrics) : undefined;
      return value === undefined ? null : { values: [value] };
    };
    const columns: Column[] = formula.info ? [] : [[text, ({ result }) => first(read(result))]];
    if (Object.keys(study.baseline).length === 0) return columns;
    const way = how ?? "ratio";
    columns.push([`${text}_baseline`, ({ baseline }) => first(read(baseline))]);
    columns.push([
      `${text}_${way}`,
      (row) => first(normalise(read(row.result), read(row.baseline), way)),
    ]);
    return columns;
  });
}

/** Line by line, since the whole may be longer than a string can be. */
export function* studyCsv(core: Core, findings: Findings): Generator<string> {
  const { metrics, version } = core.catalog();
  const found = (row: Row): Extract<Result, { status: "ok" }> | undefined =>
    row.result?.status === "ok" ? row.result : undefined;
  const keys = new Set<string>();
  for (const row of rowsOf(findings)) for (const key in found(row)?.metrics) keys.add(key);
  const reported = metrics.filter(({ key }) => keys.has(key));
  const fixed: Column[] = [
    ["seed", ({ run }) => run.scenario.seed],
    ["status", ({ result }) => result?.status ?? "pending"],
    ...chartColumns(core, findings),
    ...reported.map(({ key }): Column => [key, (row) => found(row)?.metrics[key]]),
    ["outcome", (row) => found(row)?.outcome],
    ["notes", ({ result }) => (result?.status === "ok" ? result.notes.join(" ") : result?.reason)],
    ["version", () => version],
    [
      "link",
      ({ run }) => formatLink({ page: WORKBENCH, packed: packScenario(core, run.scenario) }),
    ],
  ];
  const taken = new Set(fixed.map(([name]) => name));
  const axes = findings.plan.axes.flatMap(axisColumns);
  const columns = [
    ...axes.map(([name, cell]): Column => [taken.has(name) ? `${name}_axis` : name, cell]),
    ...fixed,
  ];
  const line = (cells: Cell[]): string => `${cells.map(csvCell).join(",")}\n`;
  yield line(columns.map(([name]) => name));
  for (const row of rowsOf(findings)) yield line(columns.map(([, cell]) => cell(row)));
}

/** Row by row, likewise. */
export function* studyJson(core: Core, findings: Findings): Generator<string> {
  const { study, plan, results } = findings;
  const about = { format: 1, version: core.catalog().version, study: core.printStudy(study) };
  const head = JSON.stringify({ ...about, notes: studyNotes(plan, results), points: [] }, null, 2);
  yield head.slice(0, head.lastIndexOf("]"));
  let comma = "";
  for (const { point, run, baseline, result } of rowsOf(findings)) {
    const at = Object.fromEntries(
      plan.axes.map(({ name, ticks }, n) => [name, ticks[point.at[n] ?? 0]?.value]),
    );
    const row = { at, seed: run.scenario.seed, ...(result ?? PENDING), baseline };
    yield comma + `\n${JSON.stringify(row, null, 2)}`.replaceAll("\n", "\n    ");
    comma = ",";
  }
  yield "\n  ]\n}\n";
}
