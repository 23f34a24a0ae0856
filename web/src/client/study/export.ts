// A study's results as tidy rows: one for each point and seed.
import type { Core } from "../core.ts";
import { formatLink, packScenario, WORKBENCH } from "../link.ts";
import type { Study } from "../protocol/index.ts";
import type { PlannedAxis } from "./axes.ts";
import { DEFAULT_METRIC } from "./chart.ts";
import { parseFormula } from "./formula.ts";
import { studyNotes } from "./notes.ts";
import type { Plan, Point, Run } from "./plan.ts";
import { parseQuantity } from "./quantity.ts";
import { normalise, type Reading, readRuns } from "./reading.ts";
import type { Result, Results } from "./results.ts";

export interface Findings {
  readonly study: Study;
  readonly plan: Plan;
  readonly results: Results;
}

interface Row {
  readonly point: Point;
  readonly run: Run;
  readonly baseline?: Run;
  readonly result?: Result;
}

type Cell = string | number | undefined;
type Column = [name: string, cell: (row: Row) => Cell];

function rowsOf({ plan, results }: Findings): Row[] {
  return plan.points.flatMap((point) =>
    point.runs.map((run, seed) => ({
      point,
      run,
      baseline: point.baseline[seed],
      result: results.get(run.key),
    })),
  );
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

function chartColumns(core: Core, { study, results }: Findings): Column[] {
  const { metrics, normalise: how } = study.chart;
  const declared = core.catalog().metrics;
  const first = (reading: Reading): Cell =>
    reading && "values" in reading ? reading.values[0] : undefined;
  return (metrics.length > 0 ? metrics : [DEFAULT_METRIC]).flatMap((text) => {
    const formula = parseFormula(text, declared);
    const read = (run?: Run): Reading => readRuns(run ? [run] : [], formula, results);
    const columns: Column[] = formula.info ? [] : [[text, ({ run }) => first(read(run))]];
    if (Object.keys(study.baseline).length === 0) return columns;
    const way = how ?? "ratio";
    columns.push([`${text}_baseline`, ({ baseline }) => first(read(baseline))]);
    columns.push([
      `${text}_${way}`,
      (row) => first(normalise(read(row.run), read(row.baseline), way)),
    ]);
    return columns;
  });
}

export function studyCsv(core: Core, findings: Findings): string {
  const rows = rowsOf(findings);
  const { metrics, version } = core.catalog();
  const found = (row: Row): Extract<Result, { status: "ok" }> | undefined =>
    row.result?.status === "ok" ? row.result : undefined;
  const reported = metrics.filter(({ key }) =>
    rows.some((row) => found(row)?.metrics[key] !== undefined),
  );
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
  const lines = [
    columns.map(([name]) => name),
    ...rows.map((row) => columns.map(([, cell]) => cell(row))),
  ];
  return lines.map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
}

export function studyJson(core: Core, findings: Findings): string {
  const { study, plan, results } = findings;
  const points = rowsOf(findings).map(({ point, run, baseline, result }) => ({
    at: Object.fromEntries(
      plan.axes.map(({ name, ticks }, n) => [name, ticks[point.at[n] ?? 0]?.value]),
    ),
    seed: run.scenario.seed,
    ...(result ?? { status: "pending" }),
    baseline: baseline && (results.get(baseline.key) ?? { status: "pending" }),
  }));
  const about = { format: 1, version: core.catalog().version, study: core.printStudy(study) };
  return `${JSON.stringify({ ...about, notes: studyNotes(plan, results), points }, null, 2)}\n`;
}
