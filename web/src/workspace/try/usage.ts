// Turns a command's usage, such as `tamper TARGET [byte N xor MASK]`, into a form and back into a line.
import type { CommandInfo } from "../../client/protocol/index.ts";

export interface Blank {
  /** Unique in its form. */
  id: string;
  /** As the usage writes it: `ADDR`, `TARGET`, `"text"`. */
  placeholder: string;
  /** The word that leads up to it, such as "xor" or "count", if any. */
  keyword: string;
  optional: boolean;
  value: string;
}

export interface Form {
  blanks: Blank[];
  line: string;
}

/** Gives a blank's value, given what the example has in its place. */
export type Fill = (blank: Omit<Blank, "value">, example: string) => string;

const CLAUSE = /\[[^\]]*\](?:\.\.\.|…)?|[^[\s][^[]*/g;
const PLACEHOLDER = /"text"|\b[A-Z]+\b/g;

export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/** What stands for each placeholder of a clause in the example. */
function exampleValues(clause: string, example: string): string[] {
  const pattern = clause.replace(/[.*+?^${}()|\\]/g, "\\$&").replace(PLACEHOLDER, (placeholder) => {
    if (placeholder === "TARGET") return String.raw`([a-z-]+(?: \d\w*)*)`;
    if (placeholder === "TIME") return String.raw`(\S+(?: \S+)?)`;
    return placeholder === '"text"' ? '"(.*)"' : String.raw`(\S+)`;
  });
  return new RegExp(pattern).exec(example)?.slice(1) ?? [];
}

export function formOf(command: CommandInfo, targets: CommandInfo[], fill: Fill, scope = ""): Form {
  const blanks: Blank[] = [];
  const clauses = (command.usage.match(CLAUSE) ?? []).map((written, clauseIndex) => {
    const optional = written.startsWith("[");
    const clause = optional ? written.slice(1, written.indexOf("]")) : written.trim();
    const examples = exampleValues(clause, command.example);
    let position = 0;
    let filled = false;
    const text = clause.replace(PLACEHOLDER, (placeholder, offset: number) => {
      const id = `${scope}${command.name}.${clauseIndex}.${position}`;
      const example = examples[position++] ?? "";
      const keyword = optional ? (/([a-z-]+)[ =]$/.exec(clause.slice(0, offset))?.[1] ?? "") : "";
      const blank = { id, placeholder, keyword, optional };
      const value = fill(blank, placeholder === "TARGET" ? example.replace(/ .*/, "") : example);
      blanks.push({ ...blank, value });
      filled ||= value.trim() !== "";
      const target = placeholder === "TARGET" && targets.find(({ name }) => name === value);
      if (!target) return placeholder === '"text"' ? quote(value) : value.trim();
      const aimed = example.startsWith(`${value} `) ? { ...target, example } : target;
      const inner = formOf(aimed, [], fill, `${id}/`);
      blanks.push(...inner.blanks);
      return inner.line;
    });
    return optional && !filled ? "" : text;
  });
  return { blanks, line: clauses.filter(Boolean).join(" ") };
}
