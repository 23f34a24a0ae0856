// A comparison is a study with one axis, so it shares the study's file, link and command line.
import { appendTraces, BLOCK_DEFAULTS, isAboutStorage } from "../../client/bring.ts";
import { inputError } from "../../client/problem.ts";
import type {
  Catalog,
  ChartSpec,
  ParsedLine,
  Scenario,
  Study,
} from "../../client/protocol/index.ts";
import { applyAxes, findTick, planAxes, withSetting } from "../../client/study/axes.ts";
import type { NewTrace } from "../../traces/TraceDialog.tsx";

/** A variant's settings by key. `preset` counts as one. */
export type Changes = Record<string, string>;

export interface Comparison {
  scenario: Scenario;
  description: string;
  variants: Changes[];
  /** The variant that ratios are taken to. In the study it is the baseline, unless it is the first. */
  base: number;
  chart: ChartSpec;
}

export const FEWEST_VARIANTS = 2;
export const MOST_VARIANTS = 4;

export const letterOf = (index: number): string => "ABCD".charAt(index);

export function scenarioOf(base: Scenario, changes: Changes): Scenario {
  return Object.entries(changes).reduce(
    (made, [key, value]) => withSetting(made, key, value),
    base,
  );
}

/** The keys that any variant sets: the preset, then in the catalog's order. */
export function variedKeys(variants: Changes[], catalog: Catalog): string[] {
  const order = ["preset", ...catalog.settings.map(({ key }) => key)];
  const keys = new Set(variants.flatMap((changes) => Object.keys(changes)));
  return [...keys].sort((first, second) => order.indexOf(first) - order.indexOf(second));
}

/** A study with no axis gives no variants: the caller chooses some. */
export function fromStudy(study: Study, catalog: Catalog): Comparison {
  const { scenario, description, chart } = study;
  const [axis, ...others] = planAxes(study, catalog);
  if (!axis) return { scenario, description, chart, variants: [], base: 0 };
  const count = axis.ticks.length;
  if (others.length > 0 || count < FEWEST_VARIANTS || count > MOST_VARIANTS) {
    throw inputError(
      `A comparison has one axis, of ${FEWEST_VARIANTS} to ${MOST_VARIANTS} values.`,
      "Shorten it, or run it as a study.",
    );
  }
  const variants = axis.ticks.map(({ value }) => {
    const { preset, script, set } = applyAxes(
      { ...scenario, preset: "", set: {} },
      [axis],
      [value],
    );
    if (script === scenario.script) return { ...(preset && { preset }), ...set };
    throw inputError(
      "The variants have different scripts, so they cannot keep in step.",
      "Give them one script, or run this as a study.",
    );
  });
  const base = Math.max(findTick(axis, study.baseline[axis.name] ?? ""), 0);
  return { scenario, description, chart, variants, base };
}

export function withoutVariant({ variants, base }: Comparison, index: number): Partial<Comparison> {
  const moved = base > index ? base - 1 : base;
  return { variants: variants.toSpliced(index, 1), base: base === index ? 0 : moved };
}

export function toStudy({ scenario, description, variants, base, chart }: Comparison): Study {
  const labelled = variants.map((changes, index) => {
    const { preset = null, ...set } = changes;
    const label = [letterOf(index), Object.values(changes).join(", ")].filter(Boolean).join(": ");
    return { label, preset, script: null, set };
  });
  return {
    scenario,
    description,
    seeds: 1,
    axes: [{ name: "Variant", settings: [], values: [], variants: labelled }],
    baseline: base > 0 ? { Variant: labelled[base]?.label ?? "" } : {},
    chart: { ...chart, kind: "bars", x: "", xMetric: "", series: "", mean: [], normalise: null },
  };
}

/** The defence that a script puts to the test, by the first of these commands that it has. */
const TESTED: [words: string[], setting: string][] = [
  [["steal", "requests"], "drive.encryption"],
  [["disk", "fio", "stand-in"], "storage.protection"],
  [["crash"], "drain.scheme"],
];

export function testedBy(lines: ParsedLine[], runsBlockTrace: boolean): string {
  const usual = runsBlockTrace ? BLOCK_DEFAULTS.setting : "memory.protection";
  const used = new Set(lines.map(({ command, timed }) => (timed ?? command).split(" ")[0]));
  return TESTED.find(([words]) => words.some((word) => used.has(word)))?.[1] ?? usual;
}

/** Sets a scenario beside the same machine without its defence, or with the usual one if it has none. */
export function firstVariants(
  key: string,
  catalog: Catalog,
  valueOf: (key: string) => string | undefined,
): Changes[] {
  const { choices = [], default: usual } = catalog.settings.find((info) => info.key === key) ?? {};
  const weakest = choices[0]?.value;
  const strongest = usual === weakest ? choices.at(-1)?.value : usual;
  const own = valueOf(key);
  if (!weakest || !strongest || !own) return [{}, {}];
  return [{ [key]: weakest }, { [key]: own === weakest ? strongest : own }];
}

/** Run alone, a trace keeps the variants only if they differ on the way that it takes. */
export function withTrace(
  { scenario, variants }: Comparison,
  { reference, entry, placement }: NewTrace,
  catalog: Catalog,
): Partial<Comparison> {
  if (placement !== "alone")
    return { scenario: { ...scenario, script: appendTraces(scenario.script, [reference]) } };
  const alone = { ...scenario, title: reference.name, script: appendTraces("", [reference]) };
  const isBlock = entry === "drive";
  const matters = (key: string): boolean => key === "preset" || isAboutStorage(key) === isBlock;
  if (variedKeys(variants, catalog).some(matters)) return { scenario: alone };
  const valueOf = (key: string): string =>
    scenario.set[key] ?? catalog.settings.find((info) => info.key === key)?.choices[0]?.value ?? "";
  return { scenario: alone, variants: firstVariants(testedBy([], isBlock), catalog, valueOf) };
}

/** A copy of the last variant, with a choice that no other has if there is one. */
export function nextVariant(variants: Changes[], catalog: Catalog): Changes {
  const last = variants.at(-1) ?? {};
  for (const key of variedKeys(variants, catalog)) {
    const choices = catalog.settings.find((info) => info.key === key)?.choices ?? [];
    const unused = choices.find(({ value }) => variants.every((other) => other[key] !== value));
    if (unused) return { ...last, [key]: unused.value };
  }
  return last;
}
