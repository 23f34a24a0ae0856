// A student's own version of an assignment. Marks depend on it, so the draw must never change.
import { inputError } from "../problem.ts";
import type { Assignment, Site, Task, Variable } from "../protocol/index.ts";
import { expandValue, expandValues } from "../study/range.ts";
import { at, checkFilledLength, oneOf } from "../study/refusal.ts";

/** `{name}`, or `{name + 0x40}`. */
const PLACEHOLDER = /\{\s*([a-z_]\w*)\s*(?:([+-])\s*(0x[\da-f]+|\d+)\s*)?\}/gi;

export const LONGEST_ID = 100;

/** One spelling for an id, whatever a student's keyboard or a spreadsheet did to it. */
export function normalId(id: string): string {
  const plain = id
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim();
  const bare = plain.toLowerCase().replace(/^="(.*)"$|^'(.*)$/, "$1$2");
  return /^0*(0|[1-9]\d*)(?:[.,]0+)?$/.exec(bare)?.[1] ?? bare;
}

/** FNV-1a in 64 bits, folded so that its low bits depend on all of the text. */
export function hashOf(...parts: unknown[]): bigint {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(JSON.stringify(parts))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash ^ (hash >> 32n);
}

const isHex = (text: string): boolean => /^0x/i.test(text);
const hex = (value: number): string => `0x${value.toString(16)}`;

export function valuesOf({ name, values, line }: Variable): string[] {
  const site: Site = { in: "file", line };
  if (values.length === 0) throw inputError(`\`${name}\` has no values.`, "Give it some.", site);
  const expand = (text: string): string[] => {
    const expanded = expandValue(text);
    const isAddresses = isHex(text) && expanded[0] !== text.trim();
    return isAddresses ? expanded.map((value) => hex(Number(value))) : expanded;
  };
  return at(site, () => expandValues(values, expand));
}

function draw(assignment: Assignment, id: string): Map<string, string> {
  return new Map(
    assignment.variables.map((variable) => {
      const values = valuesOf(variable);
      const lot = hashOf(variable.name, id, assignment.seed, assignment.name);
      return [variable.name, values[Number(lot % BigInt(values.length))] ?? ""];
    }),
  );
}

function fill(text: string, drawn: Map<string, string>, site: Site): string {
  return text.replace(PLACEHOLDER, (_, name: string, sign?: string, offset?: string) => {
    const value = drawn.get(name);
    if (value === undefined) {
      const known = drawn.size > 0 ? `, or use one of ${oneOf([...drawn.keys()])}` : "";
      throw inputError(`There is no variable \`${name}\`.`, `Add it to \`[vary]\`${known}.`, site);
    }
    if (!sign) return value;
    const sum = Number(value) + Number(offset) * (sign === "+" ? 1 : -1);
    if (Number.isSafeInteger(sum) && sum >= 0) return isHex(value) ? hex(sum) : String(sum);
    const cause = `\`${value} ${sign} ${offset}\` is not a whole number from 0 up.`;
    throw inputError(cause, `Give \`${name}\` only whole numbers without units.`, site);
  });
}

function fillTask(task: Task, drawn: Map<string, string>, seed: string): Task {
  let length = 0;
  const filled = (text: string, line = task.line): string => {
    const site: Site = { in: "file", line };
    for (const [, name = ""] of text.matchAll(PLACEHOLDER)) length += drawn.get(name)?.length ?? 0;
    checkFilledLength(length, site);
    return fill(text, drawn, site);
  };
  const { scenario, scriptLine, settingLines } = task.source;
  const lines = scenario.script.split("\n").map((line, index) => filled(line, scriptLine + index));
  const set = Object.entries(scenario.set).map(([key, value]): [string, string] => [
    key,
    filled(value, settingLines[key]),
  ]);
  const own = { title: filled(scenario.title), preset: filled(scenario.preset), seed };
  return {
    ...task,
    text: filled(task.text),
    source: {
      ...task.source,
      scenario: { ...own, script: lines.join("\n"), set: Object.fromEntries(set) },
    },
  };
}

/** The assignment with this student's values in place of its variables. */
export function variantOf(assignment: Assignment, id: string): Assignment {
  const student = normalId(id);
  const drawn = draw(assignment, student);
  const seed = String(BigInt.asUintN(32, hashOf(student, assignment.seed, assignment.name)));
  return {
    ...assignment,
    tasks: assignment.tasks.map((task) => fillTask(task, drawn, seed)),
  };
}

/** Changes when a variant's machines or scripts do, but not with its wording or points. */
export function digestOf({ tasks }: Assignment): string {
  const runs = tasks.map(({ name, source, stop }) => [
    name,
    { ...source.scenario, title: "" },
    ...(stop ? [stop] : []),
  ]);
  return BigInt.asUintN(32, hashOf(runs)).toString(16);
}

export const sumOfPoints = (parts: readonly { points: number }[]): number =>
  Number(parts.reduce((sum, { points }) => sum + points, 0).toFixed(6));
