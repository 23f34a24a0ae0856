// Reading an assignment, and trying it on sample students before real ones meet its mistakes.
import type { Core } from "../core.ts";
import { fileLine, InputError, inputError } from "../problem.ts";
import type { Assignment, Catalog, Problem, Task } from "../protocol/index.ts";
import { parseFormula } from "../study/formula.ts";
import { oneOf } from "../study/refusal.ts";
import { NO_ATTEMPT, scenarioOf, Template } from "./attempt.ts";
import { answerOf, judgeChallenge, OUTCOME, toleranceOf } from "./judge.ts";
import { beginsWith, goalsIn, wordsOf } from "./rules.ts";
import { variantOf } from "./variant.ts";

export const SAMPLE_IDS = Array.from({ length: 12 }, (_, index) => `sample-${index + 1}`);

/** The marks' own columns, which no task may be named after. */
export const MARK_COLUMNS = ["id", "points", "out_of", "status", "reasons", "line"];

/** Places whatever `action` refuses at a line of the assignment's file. */
function inTask<Result>(task: Task, action: () => Result, note = ""): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const lines = new Template(task).layOut([]);
    const place = ({ site, cause, ...rest }: Problem): Problem => {
      const written =
        site.in === "script" ? { ...site, line: lines[site.line - 1]?.source ?? 1 } : site;
      const line = fileLine(written, task.source) ?? task.line;
      return { ...rest, cause: cause + note, site: { in: "file", line } };
    };
    throw new InputError(error.problems.map(place));
  }
}

function checkName(name: string, taken: readonly string[]): void {
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$/u.test(name)) {
    throw inputError(`\`${name}\` cannot be a name.`, "Use up to 60 letters, digits and hyphens.");
  }
  if (taken.includes(name)) throw inputError(`The name \`${name}\` is taken.`, "Choose another.");
}

function checkQuestion(task: Task, { metrics }: Catalog): void {
  if (task.answer !== OUTCOME) parseFormula(task.answer ?? "", metrics);
  if (new Template(task).gapCount === 0) return;
  throw inputError("A question's script has no gaps.", "Remove `...`, or make it a challenge.");
}

function checkChallenge(task: Task, { commands, settings }: Catalog): void {
  const template = new Template(task);
  if (goalsIn(template.layOut([])).length === 0 && !task.stop) {
    throw inputError(
      "The challenge has no goal.",
      "Put an `expect` line in its script, or add `stop`.",
    );
  }
  if (template.gapCount > 0 !== task.allow.length > 0) {
    const fix =
      'Put a line `...` where the student writes, and list the commands in `allow = ["tamper"]`.';
    throw inputError("A challenge has both gaps and `allow`, or neither.", fix);
  }
  if (template.gapCount === 0 && task.unlock.length === 0) {
    throw inputError(
      "The student can change nothing.",
      "Add a gap, `...`, or a setting to `unlock`.",
    );
  }
  const names = commands.map(({ name }) => wordsOf(name));
  for (const rule of task.allow) {
    const words = wordsOf(rule);
    if (words.length > 0 && names.some((name) => beginsWith(name, words.slice(0, name.length))))
      continue;
    throw inputError(
      `\`allow\` has \`${rule}\`, which is no command.`,
      "See the manual's reference for the commands.",
    );
  }
  const unknown = task.unlock.find((key) => !settings.some((info) => info.key === key));
  if (unknown !== undefined) {
    throw inputError(
      `\`unlock\` has \`${unknown}\`, which is no setting.`,
      "See the manual's reference for the settings.",
    );
  }
  if (task.smallest === null) return;
  const smooth = settings.filter(({ kind }) => kind === "quantity" || kind === "time");
  if (!smooth.some(({ key }) => key === task.smallest)) {
    const cause = `\`smallest\` needs a setting that varies smoothly, not \`${task.smallest}\`.`;
    throw inputError(
      cause,
      `Use a time or a quantity, such as ${oneOf(["drain.battery"])}; or bound a metric with \`expect\`.`,
    );
  }
  if (!task.unlock.includes(task.smallest)) {
    throw inputError(`\`${task.smallest}\` is locked.`, "Add it to `unlock`.");
  }
  if (toleranceOf(task, 1) === 0)
    throw inputError("No value is exactly the smallest.", 'Write `within = "1%"`.');
}

function checkRunnable(core: Core, task: Task): void {
  const { problems, traces } = core.analyse(scenarioOf(task, NO_ATTEMPT));
  if (problems.length > 0) throw new InputError(problems);
  if (traces.length > 0)
    throw inputError("An assignment cannot run a trace.", "Use a `workload` line.");
}

/** Refuses all that can be seen to be wrong without a run. */
export function readAssignment(core: Core, text: string): Assignment {
  const assignment = core.parseAssignment(text);
  const catalog = core.catalog();
  checkName(assignment.name, []);
  const taken = [...MARK_COLUMNS];
  for (const task of variantOf(assignment, "").tasks) {
    inTask(task, () => {
      checkName(task.name, taken);
      toleranceOf(task, 0);
      (task.answer === null ? checkChallenge : checkQuestion)(task, catalog);
      checkRunnable(core, task);
    });
    taken.push(task.name);
  }
  return assignment;
}

/** What tells one student's task from another's: its answer, or else its script and machine. */
function tryTask(core: Core, task: Task, mostUnits: number): string {
  if (task.answer !== null) return JSON.stringify(answerOf(core, task, mostUnits));
  if (judgeChallenge(core, task, NO_ATTEMPT, mostUnits).passed) {
    throw inputError("The challenge is solved by doing nothing.", "Change its `expect` lines.");
  }
  return JSON.stringify({ ...task.source.scenario, title: "", seed: "" });
}

/** Runs every task for the sample ids. Throws what would stop a student, and returns warnings. */
export function checkAssignment(core: Core, assignment: Assignment): string[] {
  const samples = SAMPLE_IDS.map((id) =>
    variantOf(assignment, id).tasks.map((task) =>
      inTask(
        task,
        () => tryTask(core, task, assignment.mostUnits),
        ` (Task \`${task.name}\`, id \`${id}\`.)`,
      ),
    ),
  );
  return assignment.tasks.flatMap(({ name, answer }, index) => {
    if (new Set(samples.map((tasks) => tasks[index])).size > 1) return [];
    const same = answer === null ? "is the same" : "has the same answer";
    return `\`${name}\` ${same} for all ${SAMPLE_IDS.length} sample ids, so it can be copied. Use a variable from \`[vary]\` in it.`;
  });
}
