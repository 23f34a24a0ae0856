// An axis with its ranges expanded, and what each of its values does to a scenario.
import { inputError } from "../problem.ts";
import type { Axis, Catalog, Scenario, Study } from "../protocol/index.ts";
import { parseQuantity } from "./quantity.ts";
import { expandValues } from "./range.ts";
import { at, checkFilledLength, field, oneOf } from "./refusal.ts";

export interface Tick {
  /** As the study writes it. */
  readonly value: string;
  /** As a chart shows it. */
  readonly label: string;
}

export interface PlannedAxis extends Axis {
  readonly label: string;
  readonly ticks: readonly Tick[];
}

const MOST_AXES = 100;

export const axisSite = (index: number): ReturnType<typeof field> => field(`axis ${index + 1}`);

export const placeholder = (axis: Axis): string => `{${axis.name}}`;

export function planAxes(study: Study, catalog: Catalog): PlannedAxis[] {
  if (study.axes.length > MOST_AXES) {
    const cause = `The study is over its limit of ${MOST_AXES} axes.`;
    throw inputError(cause, "Put what does not vary under `[set]`.", axisSite(MOST_AXES));
  }
  return study.axes.map((axis, index) =>
    at(axisSite(index), () => {
      checkAxis(axis, study.axes.slice(0, index), study);
      return planAxis(axis, catalog);
    }),
  );
}

/** The settings that an axis sets at any of its values, with "preset" and "script". */
export const changedBy = ({ settings, variants }: Axis): string[] => [
  ...settings,
  ...variants.flatMap(({ set, preset, script }) => [
    ...Object.keys(set),
    ...(preset === null ? [] : ["preset"]),
    ...(script === null ? [] : ["script"]),
  ]),
];

function checkAxis(axis: Axis, earlier: Axis[], study: Study): void {
  if (!axis.name.trim()) throw inputError("This axis has no name.", "Give it one.");
  if (earlier.some(({ name }) => name === axis.name)) {
    throw inputError(`Two axes are called \`${axis.name}\`.`, "Rename or remove one.");
  }
  const taken = new Set(earlier.flatMap(changedBy));
  const contested = changedBy(axis).find((key) => taken.has(key));
  if (contested) {
    throw inputError(`Two axes change \`${contested}\`.`, "Let only one of them change it.");
  }
  const variants = study.axes.flatMap((other) => other.variants);
  const scripts = [study.scenario.script, ...variants.map(({ script }) => script ?? "")];
  const idle = axis.settings.length + axis.variants.length === 0;
  if (idle && !scripts.some((script) => script.includes(placeholder(axis)))) {
    throw inputError(
      `The axis \`${axis.name}\` changes nothing.`,
      `Give it a setting, or write \`${placeholder(axis)}\` in the script where its value goes.`,
    );
  }
}

function planAxis(axis: Axis, catalog: Catalog): PlannedAxis {
  const info = catalog.settings.find(({ key }) => key === axis.settings[0]);
  const values = [...expandValues(axis.values), ...axis.variants.map(({ label }) => label)];
  if (values.length === 0 || values.some((value) => !value.trim())) {
    const lack = values.length === 0 ? "no values" : "an empty value";
    throw inputError(`The axis \`${axis.name}\` has ${lack}.`, "Give it a list or a range.");
  }
  const group = axis.values.find((value) => /^0\d\d(?!\d)/.test(value));
  if (group) {
    throw inputError(
      `The value \`${group}\` looks like the end of a number.`,
      "Write 1000, not 1,000: a comma parts values.",
    );
  }
  const seen = new Set<string>();
  const twice = values.find((value) => seen.size === seen.add(identity(value)).size);
  if (twice) throw inputError(`The axis has \`${twice}\` twice.`, "Remove one of the two.");
  const choice = (value: string): string | undefined =>
    info?.choices.find((candidate) => candidate.value === value)?.label;
  return {
    ...axis,
    label: info && axis.name === info.key ? info.label : axis.name,
    ticks: values.map((value) => ({ value, label: choice(value) ?? value })),
  };
}

/** The same for "1 MiB" and "1024KB". */
function identity(value: string): string {
  const quantity = parseQuantity(value);
  return quantity ? `${quantity.value.toPrecision(14)} ${quantity.family}` : value;
}

/** The position of a value, or -1. */
export function findTick(axis: PlannedAxis, value: string): number {
  return axis.ticks.findIndex((tick) => identity(tick.value) === identity(value));
}

export function indexOfTick(axis: PlannedAxis, value: string): number {
  const index = findTick(axis, value);
  if (index >= 0) return index;
  throw inputError(
    `The axis \`${axis.name}\` has no value \`${value}\`.`,
    `Use one of ${oneOf(axis.ticks.map((tick) => tick.value))}.`,
  );
}

export function withSetting(scenario: Scenario, key: string, value: string): Scenario {
  if (key === "preset") return { ...scenario, preset: value };
  return { ...scenario, set: { ...scenario.set, [key]: value } };
}

/** The scenario with one value of each axis. */
export function applyAxes(base: Scenario, axes: readonly Axis[], values: string[]): Scenario {
  let scenario = base;
  axes.forEach((axis, index) => {
    const value = values[index] ?? "";
    for (const key of axis.settings) scenario = withSetting(scenario, key, value);
    const variant = axis.variants.find(({ label }) => label === value);
    if (!variant) return;
    const [preset, script] = [variant.preset ?? scenario.preset, variant.script ?? scenario.script];
    scenario = { ...scenario, preset, script, set: { ...scenario.set, ...variant.set } };
  });
  const script = axes.reduce((text, axis, index) => {
    const [pieces, value] = [text.split(placeholder(axis)), values[index] ?? ""];
    checkFilledLength((pieces.length - 1) * value.length, axisSite(index));
    return pieces.join(value);
  }, scenario.script);
  return { ...scenario, script };
}
