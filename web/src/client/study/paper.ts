// A paper's figures as studies, with the published values laid over them.
import type { Core } from "../core.ts";
import { InputError, inputError } from "../problem.ts";
import type { Claim, Figure, MetricInfo, Site } from "../protocol/index.ts";
import { indexOfTick } from "./axes.ts";
import { type ChartData, chartData } from "./chart.ts";
import { type ClaimContext, judge, locate, readPublished, type Verdict } from "./claims.ts";
import { type Plan, planStudy } from "./plan.ts";
import { pointAt } from "./reading.ts";
import { at, oneOf } from "./refusal.ts";
import type { Results } from "./results.ts";

export interface PlannedFigure extends Figure {
  readonly plan: Plan;
  /** For each claim that names a setting, that setting's value. */
  readonly inputs: readonly (string | null)[];
}

/** What the paper printed, in the chart's unit. */
export interface Overlay {
  /** `at` is a tick of each of the chart's `shownAxes`. */
  readonly published: readonly { at: number[]; value: number; text: string }[];
  readonly marks: readonly { label: string; value: number }[];
}

const onLine = ({ line }: { line: number }): Site => ({ in: "file", line });

/** Checks everything that can be checked before a run. */
export function planFigure(core: Core, figure: Figure): PlannedFigure {
  const { study, source } = figure.file;
  try {
    const plan = planStudy(core, study);
    const inputs = figure.claims.map((claim) => at(onLine(claim), () => input(core, claim, plan)));
    const planned = { ...figure, plan, inputs };
    const { metrics } = core.catalog();
    overlayOf(planned, chartData({ study, plan, metrics, results: new Map() }));
    verdictsOf(planned, metrics, new Map());
    return planned;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.problems, { name: `figure ${figure.name}`, file: source });
  }
}

function input(core: Core, claim: Claim, plan: Plan): string | null {
  const [run] = pointAt(
    plan,
    locate(claim.at, plan).map((tick) => tick ?? 0),
  ).runs;
  if (!claim.setting || !run) return null;
  const { settings } = core.analyse(run.scenario);
  if (Object.hasOwn(settings, claim.setting)) return settings[claim.setting]?.value ?? null;
  throw inputError(`There is no setting \`${claim.setting}\`.`, "See docs/reference.md.");
}

export function verdictsOf(
  { claims, inputs, plan, file }: PlannedFigure,
  metrics: readonly MetricInfo[],
  results: Results,
): (Verdict & { claim: Claim })[] {
  const context: ClaimContext = { study: file.study, plan, metrics, results };
  return claims.map((claim, index) => {
    const ours = inputs[index];
    if (ours) return { claim, status: "input", ours, paper: claim.paper, values: [] };
    return { claim, ...at(onLine(claim), () => judge(claim, context)) };
  });
}

export function overlayOf({ published, marks, plan }: PlannedFigure, chart: ChartData): Overlay {
  const axes = chart.shownAxes.flatMap((axis) => plan.axes[axis] ?? []);
  const valueOf = (text: string): number => readPublished(text, chart.y.unit).value;
  return {
    published: published.map((row) =>
      at(onLine(row), () => {
        if (row.at.length !== axes.length) {
          throw inputError(
            `This row has ${row.at.length + 1} entries, and needs ${axes.length + 1}.`,
            `Give a value of ${oneOf(axes.map(({ name }) => name))}, then the paper's value.`,
          );
        }
        const ticks = axes.map((axis, index) => indexOfTick(axis, row.at[index] ?? ""));
        return { at: ticks, value: valueOf(row.value), text: row.value };
      }),
    ),
    marks: marks.map((mark) => at(onLine(mark), () => ({ ...mark, value: valueOf(mark.value) }))),
  };
}

/** "calibrated" if a free parameter was chosen to fit the claim. An input predicts nothing. */
export function standing({ grade, calibrated }: Claim): string {
  return grade === "input" ? "given" : calibrated ? "calibrated" : "predicted";
}

/** What makes a verdict a fault of the project, as opposed to an honest miss. */
export function faultOf({ status, ours, claim }: Verdict & { claim: Claim }): string | null {
  if (status === "error") return `it has no value: ${ours}`;
  if (status === "misses" && claim.grade === "exact") return "it is exact, and misses";
  if (status === "misses" && !claim.cause) return "it misses, and gives no cause";
  return status !== "misses" && claim.cause ? "it does not miss, yet gives a cause" : null;
}
