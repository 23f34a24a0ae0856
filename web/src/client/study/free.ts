// Running a claim again with each other plausible value of the free parameters that it depends on.
import type { Core } from "../core.ts";
import { InputError, inputError } from "../problem.ts";
import type { Claim, Figure, FreeParameter, Site } from "../protocol/index.ts";
import { applyAxes, planAxes, type PlannedAxis } from "./axes.ts";
import { runsRead } from "./claims.ts";
import { changesOf, distinctRuns, MOST_POINTS, type Plan, type Run, runOf } from "./plan.ts";
import type { Results } from "./results.ts";

/** One free parameter at one of its other values, with all the rest at ours. */
export interface Variation {
  readonly parameter: string;
  readonly value: string;
  /** By the key of each run that a claim reads, the run that takes its place. */
  readonly runs: ReadonlyMap<string, Run>;
}

export function planVariations(core: Core, figure: Figure, plan: Plan): Variation[] {
  const { study } = figure.file;
  let count = 0;

  function vary(run: Run, axis: PlannedAxis, value: string): Run {
    const title = `${run.scenario.title}, with ${axis.name} ${value}`;
    const scenario = { ...applyAxes(run.scenario, [axis], [value]), title };
    const { settings, problems } = core.analyse(scenario);
    // A point that cannot run even with our value is reported as that, when it is run.
    if (problems.length > 0 && core.analyse(run.scenario).problems.length === 0)
      throw new InputError(problems);
    const isIdle = (key: string): boolean => settings[key]?.applies === false;
    if (axis.settings.length > 0 && axis.settings.every(isIdle)) return run;
    return runOf(scenario, changesOf(scenario, settings));
  }

  return figure.free.flatMap((free) => {
    const claims = figure.claims.filter((claim) => claim.free.includes(free.axis.name));
    const read = distinctRuns(claims.flatMap((claim) => runsRead(claim, plan)));
    const variations = blaming(free, () =>
      planAxes({ ...study, axes: [free.axis] }, core.catalog()).flatMap((axis) => {
        checkCount((count += axis.ticks.length * read.length));
        return axis.ticks.map(({ value }) => ({
          parameter: axis.name,
          value,
          runs: new Map(read.map((run) => [run.key, vary(run, axis, value)])),
        }));
      }),
    );
    for (const claim of claims) for (const one of variations) checkApart(claim, plan, one);
    return variations;
  });
}

/** The varied runs' results, under the keys of the runs whose places they take. */
export function resultsUnder({ runs }: Variation, results: Results): Results {
  return new Map(
    [...runs].flatMap(([key, varied]) => {
      const result = results.get(varied.key);
      return result ? [[key, result] as const] : [];
    }),
  );
}

/** Places whatever `action` refuses on the parameter's line. */
function blaming<Result>({ line }: FreeParameter, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const site: Site = { in: "file", line };
    throw new InputError(error.problems.map((problem) => ({ ...problem, site, remedy: {} })));
  }
}

function checkCount(count: number): void {
  if (count <= MOST_POINTS) return;
  throw inputError(
    `The free parameters take this figure over ${MOST_POINTS.toLocaleString("en-US")} more runs.`,
    "Give each only the ends of its range.",
  );
}

function checkApart(claim: Claim, plan: Plan, { parameter, runs }: Variation): void {
  const read = distinctRuns(runsRead(claim, plan));
  if (new Set(read.map(({ key }) => runs.get(key)?.key)).size === read.length) return;
  throw inputError(
    `The free parameter \`${parameter}\` overrides what this claim compares.`,
    "List the other parameters in the claim's `free`, or write `free = []`.",
    { in: "file", line: claim.line },
  );
}
