// What a student may do in a task. The page and the grader ask the same questions here.
import type { Task } from "../protocol/index.ts";
import { oneOf } from "../study/refusal.ts";
import { type Attempt, type ScriptLine, Template } from "./attempt.ts";

const LONGEST_LINE = 600;
/** With blank lines and comments. */
const MOST_LINES = 500;

export const brief = (text: string): string => (text.length > 60 ? `${text.slice(0, 59)}…` : text);

/** Splits where the core does, so that no odd space can show the two of them different words. */
export function wordsOf(line: string): string[] {
  const [command = ""] = line.toLowerCase().split("#", 1);
  return command.split(/\p{White_Space}+/u).filter(Boolean);
}

/** A rule is the words that a line must begin with; `*` stands for any one word. */
export function beginsWith(words: readonly string[], rule: readonly string[]): boolean {
  return rule.every((word, at) => at < words.length && (word === "*" || word === words[at]));
}

export const describeRules = ({ allow }: Task): string =>
  oneOf(allow.map((rule) => rule.replaceAll("*", "…")));

/** Whether some use of the command is allowed. */
export function mayUse({ allow }: Task, command: string): boolean {
  const name = wordsOf(command);
  return allow.some((rule) => beginsWith(name, wordsOf(rule).slice(0, name.length)));
}

/** The given `expect` lines, all of which must be met. */
export function goalsIn(lines: readonly ScriptLine[]): ScriptLine[] {
  return lines.filter(({ gap, text }) => gap === null && wordsOf(text)[0] === "expect");
}

function captureName({ text }: ScriptLine): string | undefined {
  const [command, name] = wordsOf(text);
  return command === "capture" ? name : undefined;
}

/** The first rule that the attempt breaks. */
export function breach(task: Task, { gaps, set }: Attempt): string | null {
  const locked = Object.keys(set).find((key) => !task.unlock.includes(key));
  if (locked !== undefined) return `The setting \`${brief(locked)}\` is locked.`;
  if (Object.values(set).some((value) => value.length > LONGEST_LINE)) {
    return `A setting's value has more than ${LONGEST_LINE} characters.`;
  }
  const template = new Template(task);
  if (gaps.length > template.gapCount) return "There are lines where the script has no gap.";
  if (gaps.join("\n").split("\n").length > MOST_LINES)
    return `There are more than ${MOST_LINES} lines.`;
  const lines = template.layOut(gaps);
  const own = lines.filter(({ gap }) => gap !== null);
  const commands = own.filter(({ text }) => wordsOf(text).length > 0);
  if (commands.length > task.mostLines) {
    return `There are ${commands.length} commands, and the limit is ${task.mostLines}.`;
  }
  const long = own.find(({ text }) => text.length > LONGEST_LINE);
  if (long) return `Line ${long.number} has more than ${LONGEST_LINE} characters.`;
  const rules = task.allow.map(wordsOf);
  const reserved = lines.flatMap((line) => (line.gap === null && captureName(line)) || []);
  for (const line of commands) {
    const place = `Line ${line.number}, \`${brief(line.text.trim())}\`,`;
    if (!rules.some((rule) => beginsWith(wordsOf(line.text), rule))) {
      return `${place} is not allowed here. Use ${describeRules(task)}.`;
    }
    if (reserved.includes(captureName(line) ?? "")) {
      return `${place} would replace a given capture. Use another name.`;
    }
  }
  return null;
}
