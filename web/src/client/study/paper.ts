// A paper's figures as studies, with the published values laid over them.
import type { Core } from "../core.ts";
import { InputError, inputError } from "../problem.ts";
import type { Claim, Figure, MetricInfo, Site } from "../protocol/index.ts";
import { indexOfTick } from "./axes.ts";
import { type ChartData, chartData } from "./chart.ts";
import { type ClaimContext, judge, locate } from "./claims.ts";
import { planVariations, resultsUnder, type Variation } from "./free.ts";
import { readPublished } from "./grade.ts";
import { distinctRuns, type Plan, planStudy, type Run } from "./plan.ts";
import { pointAt } from "./reading.ts";
import { at, oneOf } from "./refusal.ts";
import type { Results } from "./results.ts";
import { driftOf, type Judged } from "./standing.ts";

export interface PlannedFigure extends Figure {
  readonly plan: Plan;
  readonly variations: readonly Variation[];
  /** For each claim that names a setting, that setting's value. */
  readonly inputs: readonly (string | null)[];
}

/** What the paper printed, in the chart's unit. */
export interface Overlay {
  /** `at` is a tick of each of the chart's `shownAxes`. */
  readonly published: readonly { at: number[]; value: number; text: string; derived: string }[];
  readonly marks: readonly { label: string; value: number }[];
}

const onLine = ({ line }: { line: number }): Site => ({ in: "file", line });

/** Checks everything that can be checked before a run. */
export function planFigure(core: Core, figure: Figure): PlannedFigure {
  const { study, source } = figure.file;
  try {
    const plan = planStudy(core, study);
    const inputs = figure.claims.map((claim) => at(onLine(claim), () => input(core, claim, plan)));
    const planned = { ...figure, plan, inputs, variations: [] };
    const { metrics } = core.catalog();
    overlayOf(planned, chartData({ study, plan, metrics, results: new Map() }));
    for (const judged of verdictsOf(planned, metrics, new Map()))
      at(onLine(judged.claim), () => driftOf(judged));
    return { ...planned, variations: planVariations(core, figure, plan) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems, { name: `figure ${figure.name}`, file: source });
  }
}

/** Each run once: those of the charts, and then those of the claims' ranges. */
export function runsOf(figures: readonly PlannedFigure[]): Run[] {
  return distinctRuns([
    ...figures.flatMap(({ plan }) => plan.runs),
    ...figures.flatMap(({ variations }) => variations.flatMap(({ runs }) => [...runs.values()])),
  ]);
}

function input(core: Core, claim: Claim, plan: Plan): string | null {
  const [run] = pointAt(
    plan,
    locate(claim.at, plan).map((tick) => tick ?? 0),
  ).runs;
  if (!claim.setting || !run) return null;
  const { settings } = core.analyse(run.scenario);
  if (Object.hasOwn(settings, claim.setting)) return settings[claim.setting]?.value ?? null;
  throw inputError(`There is no setting \`${claim.setting}\`.`, "See the manual's reference.");
}

export function verdictsOf(
  { claims, inputs, plan, file, variations }: PlannedFigure,
  metrics: readonly MetricInfo[],
  results: Results,
): Judged[] {
  const context: ClaimContext = { study: file.study, plan, metrics, results };
  return claims.map((claim, index) => {
    const ours = inputs[index];
    const unread = { values: [], unit: "count", targets: [], range: [] } as const;
    if (ours) return { ...unread, claim, status: "input", ours, paper: claim.paper };
    const verdict = at(onLine(claim), () => judge(claim, context));
    const range = variations
      .filter(({ parameter }) => claim.free.includes(parameter))
      .map((variation) => ({
        parameter: variation.parameter,
        value: variation.value,
        ...judge(claim, { ...context, results: resultsUnder(variation, results) }),
      }));
    return { ...verdict, claim, range };
  });
}

export function overlayOf({ published, marks, plan }: PlannedFigure, chart: ChartData): Overlay {
  const axes = chart.shownAxes.flatMap((axis) => plan.axes[axis] ?? []);
  const valueOf = (text: string): number => readPublished(text, chart.y.unit).value;
  return {
    published: published.map((row) =>
      at(onLine(row), () => {
        if (row.at.length !== axes.length) {
          const [more, last] = row.derived ? [2, " and its derivation"] : [1, ""];
          throw inputError(
            `This row has ${row.at.length + more} entries, and needs ${axes.length + more}.`,
            `Give a value of ${oneOf(axes.map(({ name }) => name))}, then the paper's value${last}.`,
          );
        }
        const ticks = axes.map((axis, index) => indexOfTick(axis, row.at[index] ?? ""));
        return { at: ticks, value: valueOf(row.value), text: row.value, derived: row.derived };
      }),
    ),
    marks: marks.map((mark) =>
      at(onLine(mark), () => ({
        label: mark.label.includes(mark.value) ? mark.label : `${mark.label} ${mark.value}`,
        value: valueOf(mark.value),
      })),
    ),
  };
}
