// What a student adds to a task, and how it fits into the task's script.
import type { Scenario, Task } from "../protocol/index.ts";

export interface Attempt {
  /** The text in each of the script's gaps. */
  readonly gaps: readonly string[];
  readonly set: Readonly<Record<string, string>>;
  readonly answer: string;
}

export const NO_ATTEMPT: Attempt = { gaps: [], set: {}, answer: "" };

export const isBlank = ({ gaps, set, answer }: Attempt): boolean =>
  [...gaps, ...Object.keys(set), answer].join("").trim() === "";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Null unless the value, which comes from a link or from storage, has an attempt's shape. */
export function readAttempt(value: unknown): Attempt | null {
  if (!isRecord(value)) return null;
  const { gaps, set, answer } = value;
  if (!Array.isArray(gaps) || !isRecord(set)) return null;
  const texts = [...(gaps as unknown[]), ...Object.values(set), answer];
  return texts.every((text) => typeof text === "string")
    ? ({ gaps, set, answer } as Attempt)
    : null;
}

const isGap = (line: string): boolean => /^(\.\.\.|…)$/.test(line.trim());

/** A task's script: given lines, with a gap for the student wherever the author wrote `...`. */
export class Template {
  readonly #lines: string[];
  /** The text before, between and after the gaps. Each gap lies under a heading of its own. */
  readonly #given: string[] = [""];

  constructor(task: Task) {
    this.#lines = task.source.scenario.script.trimEnd().split("\n");
    const count = this.#lines.filter(isGap).length;
    for (const line of this.#lines) {
      const part = this.#given.length;
      const heading = count > 1 ? `# Your lines, part ${part}:` : "# Your lines:";
      this.#given[part - 1] += `${isGap(line) ? heading : line}\n`;
      if (isGap(line)) this.#given.push("\n");
    }
    this.#given.push(this.#given.pop()?.replace(/\n$/, "") ?? "");
  }

  get gapCount(): number {
    return this.#given.length - 1;
  }

  script(gaps: readonly string[]): string {
    return this.#given.reduce((script, given, at) => script + (gaps[at - 1] ?? "") + given);
  }

  /** The inverse of `script`. Null if a given line has been changed. */
  gapsIn(script: string): string[] | null {
    const [first = "", ...rest] = this.#given;
    const gaps: string[] = [];
    let from = first.length;
    for (const [index, given] of rest.entries()) {
      const isLast = index === rest.length - 1;
      const to = isLast ? script.length - given.length : script.indexOf(given, from);
      if (to < from) return null;
      gaps.push(script.slice(from, to));
      from = to + given.length;
    }
    return this.script(gaps) === script ? gaps : null;
  }

  /** Each line of the filled script, with its gap, or else its line in the author's script. */
  layOut(gaps: readonly string[]): ScriptLine[] {
    let next = 0;
    const lines = this.#lines.flatMap((text, index): Omit<ScriptLine, "number">[] => {
      const source = index + 1;
      if (!isGap(text)) return [{ text, source, gap: null }];
      const gap = next++;
      const own = (gaps[gap] ?? "").split("\n").map((line) => ({ text: line, source, gap }));
      return [{ text: "#", source, gap: null }, ...own];
    });
    return lines.map((line, index) => ({ ...line, number: index + 1 }));
  }
}

export interface ScriptLine {
  readonly text: string;
  /** From 1, in the filled script and in the author's. */
  readonly number: number;
  readonly source: number;
  /** From 0. Null for a given line. */
  readonly gap: number | null;
}

export function scenarioOf(task: Task, { gaps, set }: Attempt): Scenario {
  const { scenario } = task.source;
  return { ...scenario, script: new Template(task).script(gaps), set: { ...scenario.set, ...set } };
}
