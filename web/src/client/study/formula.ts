// A metric, or arithmetic over metrics, such as "(drain.reads + drain.writes) / drain.lines".
import { inputError } from "../problem.ts";
import type { MetricInfo, Unit } from "../protocol/index.ts";
import { oneOf } from "./refusal.ts";

export type MetricValues = Readonly<Record<string, number>>;

interface Term {
  readonly unit: Unit;
  /** Undefined if the run lacks the metric. */
  evaluate(metrics: MetricValues): number | undefined;
}

export interface Formula extends Term {
  readonly text: string;
  readonly label: string;
  /** Its declaration, if the formula is one metric. */
  readonly info?: MetricInfo;
}

const LONGEST = 500;

export function parseFormula(text: string, declared: readonly MetricInfo[]): Formula {
  const malformed = (): Error =>
    inputError(
      `\`${text.slice(0, 60)}\` is not a metric or a formula.`,
      "Join metrics and numbers with + - * / and brackets, with spaces around a minus.",
    );
  if (text.length > LONGEST) {
    throw inputError(`The formula is over its limit of ${LONGEST} characters.`, "Shorten it.");
  }
  // A word processor turns a minus between spaces into a dash.
  const tokens: string[] =
    text.replace(/[–−]/g, "-").match(/[a-z_][\w.-]*|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\S/gi) ?? [];

  function chain(operators: string[], operand: () => Term): Term {
    let term = operand();
    while (operators.includes(tokens[0] ?? "")) term = combine(term, tokens.shift(), operand());
    return term;
  }
  const sum = (): Term => chain(["+", "-"], () => chain(["*", "/"], atom));
  function atom(): Term {
    const token = tokens.shift() ?? "";
    if (/^\d/.test(token)) return { unit: "count", evaluate: () => Number(token) };
    if (/^\w/.test(token)) return metric(token, declared);
    if (token !== "(") throw malformed();
    const inner = sum();
    if (tokens.shift() !== ")") throw malformed();
    return inner;
  }

  const term = sum();
  if (tokens.length > 0) throw malformed();
  const info = declared.find(({ key }) => key === text.trim());
  return { ...term, text, label: info?.label ?? text, info };
}

function metric(key: string, declared: readonly MetricInfo[]): Term {
  const info = declared.find((candidate) => candidate.key === key);
  if (info) return { unit: info.unit, evaluate: (metrics) => metrics[key] };
  const keys = declared.map((candidate) => candidate.key);
  const shared = (other: string): number => [...key].findIndex((c, at) => c !== other[at]) >>> 0;
  const near = keys.toSorted((a, b) => shared(b) - shared(a)).slice(0, 4);
  throw inputError(
    `There is no metric \`${key}\`.`,
    `The nearest are ${oneOf(near)}; the manual's reference lists all.`,
  );
}

function combine(left: Term, operator: string | undefined, right: Term): Term {
  const scales = operator === "*" || operator === "/";
  return {
    unit: scales ? productUnit(left.unit, operator, right.unit) : left.unit,
    evaluate(metrics) {
      const [a, b] = [left.evaluate(metrics), right.evaluate(metrics)];
      if (a === undefined && b === undefined) return undefined;
      // A scheme reports only the kinds of request that it has; the others add nothing.
      if (!scales) return (a ?? 0) + (operator === "+" ? 1 : -1) * (b ?? 0);
      if (a === undefined || b === undefined) return undefined;
      return operator === "*" ? a * b : b === 0 ? undefined : a / b;
    },
  };
}

function productUnit(left: Unit, operator: string, right: Unit): Unit {
  if (right === "count") return left;
  if (operator === "*") return left === "count" ? right : "count";
  return left === right ? "ratio" : "count";
}
