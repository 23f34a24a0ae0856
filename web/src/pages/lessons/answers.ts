// A question's answer is read from the run, and its choices are made from the answer.
import type { MetricInfo, Outcome, Unit } from "../../client/protocol/index.ts";
import { type Question, type Scene, scenesOf } from "../../session/scenes.ts";
import type { Run } from "../../session/state.ts";
import { formatValue } from "../../ui/format.ts";
import type { Picks, Score } from "./progress.ts";

export interface Answer {
  question: Question;
  choices: string[];
  right: string;
  /** The step at which the run has shown it. */
  step: number;
  outcome: Outcome | null;
}

/** The run's metrics as they stand at a step. */
export type MetricsAt = (step: number) => Promise<Record<string, number>>;

export const OUTCOME_WORDS: Record<Outcome, string> = {
  ok: "The right data",
  stale: "Old data, with no alarm",
  corrupt: "Wrong data, with no alarm",
  detected: "An alarm",
  corrected: "The right data, after a repair",
  unchecked: "Not checked",
  leaked: "The secret is found",
  hidden: "The secret is not found",
  equal: "The same bytes",
  different: "Different bytes",
  blocked: "It is refused",
};

const FAMILIES: Outcome[][] = [
  ["ok", "stale", "corrupt", "detected"],
  ["corrected", "stale", "corrupt", "detected"],
  ["leaked", "hidden"],
  ["equal", "different"],
  ["ok", "blocked"],
];

/** On a machine that can refuse an access, a refusal is always among the choices. */
function withRefusal(command: string, right: Outcome): Outcome[] | null {
  if (/^peek\b/i.test(command) && right !== "detected") return ["leaked", "hidden", "blocked"];
  if (!/^read\b/i.test(command) || right === "corrected") return null;
  const silent: Outcome[] =
    right === "stale" ? ["stale", "corrupt"] : ["ok", right === "ok" ? "stale" : "corrupt"];
  return [...silent, "detected", "blocked"];
}

/** A command may count its work after its last event. The next line's first step changes nothing. */
export const settledAfter = (scene: Scene): number => scene.last + 1;

const CHOICES = 4;
const SHARE_STEP = 0.25;

function outcomeAnswer(
  question: Question,
  scene: Scene,
  run: Run,
  isGuarded: boolean,
): Answer | null {
  const result = run.report.results.find(({ line }) =>
    scene.commands.some((command) => command.line === line),
  );
  const family = result && FAMILIES.find((outcomes) => outcomes.includes(result.outcome));
  if (!result || !family) return null;
  const { outcome, step, command } = result;
  const isRecovery = /^recover\b/i.test(command);
  const words = { ...OUTCOME_WORDS };
  if (isRecovery) words.ok = "It finds nothing wrong";
  const canRefuse =
    outcome === "blocked" || (isGuarded && run.lines.some((line) => line.command === "vm create"));
  const refusals = canRefuse ? withRefusal(command, outcome) : null;
  if (outcome === "blocked" && !refusals) words.ok = "It is carried out";
  const wordsFor = (one: Outcome): string => words[one];
  const offered: Outcome[] = isRecovery ? ["ok", "detected"] : (refusals ?? family);
  return { question, choices: offered.map(wordsFor), right: wordsFor(outcome), step, outcome };
}

/** Values well apart from each other, among which `value` has a place that `salt` decides. */
export function ladder(value: number, unit: Unit, salt: number): number[] {
  const isWhole = (unit === "count" || unit === "bytes") && Number.isInteger(value);
  const factor = isWhole && value <= 16 ? 2 : 3;
  const rung = (offset: number): number => {
    if (unit === "share") return value + offset * SHARE_STEP;
    if (value === 0) return offset === 0 ? 0 : Math.sign(offset) * 4 ** (Math.abs(offset) - 1);
    const scaled = value * factor ** offset;
    return isWhole ? Math.floor(scaled) : scaled;
  };
  const rungs = [...new Set([-3, -2, -1, 0, 1, 2, 3].map(rung))]
    .filter((one) => one === value || (one >= 0 && (unit !== "share" || one <= 1)))
    .sort((a, b) => a - b);
  const start = Math.max(
    0,
    Math.min(rungs.indexOf(value) - (salt % CHOICES), rungs.length - CHOICES),
  );
  return rungs.slice(start, start + CHOICES);
}

async function metricAnswer(
  question: Question,
  scene: Scene,
  { key, unit }: MetricInfo,
  metricsAt: MetricsAt,
): Promise<Answer | null> {
  const after = (await metricsAt(settledAfter(scene)))[key];
  if (after === undefined || scene.commands.length === 0) return null;
  const value = after - (question.added ? ((await metricsAt(scene.first))[key] ?? 0) : 0);
  const salt = [...question.text].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
  const choices = [...new Set(ladder(value, unit, salt).map((one) => formatValue(one, unit)))];
  return { question, choices, right: formatValue(value, unit), step: scene.last, outcome: null };
}

export function scoreOf(answers: Answer[], picks: Picks): Score {
  const tried = answers.filter(({ question }) => question.line in picks);
  const right = tried.filter((answer) => picks[answer.question.line] === answer.right);
  return { right: right.length, tried: tried.length };
}

/** A question whose scene gives no answer is left out. `isGuarded` is for a design with a table of owners. */
export async function answersOf(
  run: Run,
  metrics: MetricInfo[],
  metricsAt: MetricsAt,
  isGuarded = false,
): Promise<Answer[]> {
  const answers: (Answer | null)[] = [];
  for (const scene of scenesOf(run)) {
    const question = scene.spoken;
    if (question?.kind !== "ask") continue;
    const metric = metrics.find(({ key }) => key === question.metric);
    answers.push(
      metric
        ? await metricAnswer(question, scene, metric, metricsAt)
        : outcomeAnswer(question, scene, run, isGuarded),
    );
  }
  return answers.filter((answer) => answer !== null);
}
