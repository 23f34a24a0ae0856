// Judging one task, by running it. There is no answer key.
import type { Core } from "../core.ts";
import { describePlace, InputError, inputError } from "../problem.ts";
import type { Report, Scenario, Task, Unit } from "../protocol/index.ts";
import { parseFormula } from "../study/formula.ts";
import { formatQuantity, parseQuantity } from "../study/quantity.ts";
import { howToWrite, plainAnswer, readMeasure } from "./answer.ts";
import {
  type Attempt,
  isBlank,
  NO_ATTEMPT,
  scenarioOf,
  type ScriptLine,
  Template,
} from "./attempt.ts";
import { defeat } from "./opponent.ts";
import { breach, brief, goalsIn, wordsOf } from "./rules.ts";

export interface Judgement {
  readonly passed: boolean;
  readonly reason: string;
}

export const OUTCOME = "outcome";

/** The page shows three digits of a measurement, which must be enough. */
const USUAL_TOLERANCE = 0.01;
const ROUNDING = 1e-9;

const fail = (reason: string): Judgement => ({ passed: false, reason });

/** Bounded in simulated units, so that every computer gives the same marks. */
export function runBounded(core: Core, scenario: Scenario, mostUnits: number): Report {
  const simulation = core.load(scenario, { seekable: false });
  const { state, problem, line } = simulation.advance(mostUnits);
  const report = state === "finished" ? simulation.report() : null;
  simulation.free();
  if (report) return report;
  if (problem) throw new InputError([problem]);
  const site = { in: "script", line: Math.max(line, 1), column: 1 } as const;
  const cause = `The run is still going after its limit of ${mostUnits.toLocaleString("en-US")} units.`;
  throw inputError(cause, "Make it shorter.", site);
}

export function toleranceOf({ within }: Task, usual: number): number {
  if (within === null) return usual;
  const share = parseQuantity(within);
  if (share?.family === "share" && share.value >= 0 && share.value < 1) return share.value;
  throw inputError(`\`within\` cannot be \`${brief(within)}\`.`, 'Write a share, such as "2%".');
}

/** What a question's run gives. */
export function answerOf(core: Core, task: Task, mostUnits: number): string | Measure {
  const report = runBounded(core, scenarioOf(task, NO_ATTEMPT), mostUnits);
  if (task.answer === OUTCOME) {
    const outcome = report.results.at(-1)?.outcome;
    if (outcome) return outcome;
    throw inputError(
      "No command of the script has an outcome.",
      "End it with one, such as `read`.",
    );
  }
  const formula = parseFormula(task.answer ?? "", core.catalog().metrics);
  const value = formula.evaluate(report.metrics);
  if (value !== undefined) return { value, unit: formula.unit };
  throw inputError(`This run does not measure \`${task.answer}\`.`, "Ask for another metric.");
}

interface Measure {
  readonly value: number;
  readonly unit: Unit;
}

/** Whether an answer can be read at all. It tells nothing of whether it is right. */
export function checkAnswer(core: Core, task: Task, answer: string): Judgement {
  const { metrics } = core.catalog();
  const unit = task.answer === OUTCOME ? null : parseFormula(task.answer ?? "", metrics).unit;
  if (!unit || readMeasure(answer, unit) !== null) return { passed: true, reason: "" };
  return fail(`The answer \`${brief(answer.trim())}\` cannot be read. ${howToWrite(unit)}`);
}

function judgeQuestion(core: Core, task: Task, given: string, mostUnits: number): Judgement {
  const right = answerOf(core, task, mostUnits);
  const isOutcome = typeof right === "string";
  const shown = isOutcome ? right : formatQuantity(right.value, right.unit, 4);
  const passed = isOutcome
    ? plainAnswer(given).toLowerCase() === right
    : isNear(task, given, right);
  if (passed) return { passed, reason: "Correct." };
  const unread =
    isOutcome || readMeasure(given, right.unit) !== null ? "" : ", which cannot be read";
  return fail(`The answer is \`${brief(given)}\`${unread}, but the run gives ${shown}.`);
}

function isNear(task: Task, given: string, { value, unit }: Measure): boolean {
  const isExact = unit === "count" && Number.isInteger(value);
  const slack = (toleranceOf(task, isExact ? 0 : USUAL_TOLERANCE) + ROUNDING) * Math.abs(value);
  return Math.abs((readMeasure(given, unit) ?? NaN) - value) <= slack;
}

/** The metrics that are about a power cut, and so may be what a student's cut is for. */
const ABOUT_THE_CUT = /^(drain|recovery|audit)\b/;

/** A goal on a metric or on the last value read could be met by having less of the script run. */
function restsOnEarlierWork({ text }: ScriptLine): boolean {
  const [, subject = "", ...rest] = wordsOf(text);
  return rest.length > 0 && !ABOUT_THE_CUT.test(subject);
}

/** Why the run misses its goal, if it does. No goal is met by cutting the power before it. */
function miss(core: Core, task: Task, attempt: Attempt, mostUnits: number): string | null {
  const { expectations, interrupted } = runBounded(core, scenarioOf(task, attempt), mostUnits);
  const lines = new Template(task).layOut(attempt.gaps);
  const ownCut = lines.find(({ gap, text }) => gap !== null && wordsOf(text)[0] === "after");
  const lost =
    ownCut && interrupted.find(({ line }) => line > ownCut.number && lines[line - 1]?.gap === null);
  for (const goal of goalsIn(lines)) {
    const result = expectations.find(({ line }) => line === goal.number);
    const place = `Line ${goal.number}, \`${goal.text.trim()}\`,`;
    if (!result || result.skipped) return `${place} is skipped, because the power is cut first.`;
    if (!result.passed) return `${place} is not met: the run gives ${result.found}.`;
    if (lost && lost.line < goal.number && restsOnEarlierWork(goal)) {
      return `${place} does not count, because your power cut keeps line ${lost.line} from running.`;
    }
  }
  return null;
}

/** A value that works is the smallest if one a little smaller does not. */
function judgeSmallest(core: Core, task: Task, attempt: Attempt, mostUnits: number): Judgement {
  const key = task.smallest ?? "";
  const written = core.analyse(scenarioOf(task, attempt)).settings[key]?.value ?? "";
  const chosen = (attempt.set[key] ?? written).trim();
  const [, digits = "", unit = ""] = /^([\d._e+-]*)(.*)$/is.exec(chosen) ?? [];
  const number = Number(digits.replaceAll("_", "") || NaN);
  if (Number.isNaN(number)) return fail(`It works, but \`${key}\` has to be a number.`);
  const tolerance = toleranceOf(task, USUAL_TOLERANCE);
  const smaller = `${Number((number * (1 - tolerance)).toPrecision(12))}${unit}`;
  const rival = { ...attempt, set: { ...attempt.set, [key]: smaller } };
  const isInRange = number > 0 && core.analyse(scenarioOf(task, rival)).problems.length === 0;
  const holds = (): boolean =>
    !task.stop || defeat(core, scenarioOf(task, rival), task.stop) === null;
  if (isInRange && miss(core, task, rival, mostUnits) === null && holds()) {
    return fail(`\`${brief(chosen)}\` works, but a smaller value does too.`);
  }
  return {
    passed: true,
    reason: `\`${brief(chosen)}\` works, and ${Number((tolerance * 100).toFixed(6))}% less does not.`,
  };
}

export function judgeChallenge(
  core: Core,
  task: Task,
  attempt: Attempt,
  mostUnits: number,
): Judgement {
  const missed = miss(core, task, attempt, mostUnits);
  const broken = task.stop && defeat(core, scenarioOf(task, attempt), task.stop);
  if (broken || missed) return fail([broken, missed].filter(Boolean).join(" "));
  if (task.smallest !== null) return judgeSmallest(core, task, attempt, mostUnits);
  return { passed: true, reason: "Every goal is met." };
}

/** `task` is from the student's variant. Whatever the attempt holds, only a fault throws. */
export function judge(core: Core, task: Task, attempt: Attempt, mostUnits: number): Judgement {
  if (isBlank(attempt)) return fail("Not attempted.");
  const broken = breach(task, attempt);
  if (broken) return fail(broken);
  try {
    return task.answer === null
      ? judgeChallenge(core, task, attempt, mostUnits)
      : judgeQuestion(core, task, attempt.answer.trim(), mostUnits);
  } catch (error) {
    const problem = error instanceof InputError && error.problems[0];
    if (!problem) throw error;
    const { site, cause, fix } = problem;
    const place =
      site.in === "script"
        ? `Line ${site.line}`
        : describePlace(site).replace("setting", "Setting");
    return fail(`${place && `${place}: `}${cause} ${fix}`);
  }
}
