// Turns a command's arguments into a form, and the form into a script line.
import type { Argument, CommandInfo } from "../../client/protocol/index.ts";

export interface Blank extends Argument {
  /** Unique in its form. */
  id: string;
  optional: boolean;
  value: string;
}

export interface Form {
  blanks: Blank[];
  line: string;
}

/** Gives a blank's value, given what the example has in its place. */
export type Fill = (blank: Omit<Blank, "value">, example: string) => string;

export function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

/** `examples` stand in for the command's own, as when it is another command's target. */
export function formOf(
  command: CommandInfo,
  targets: CommandInfo[],
  fill: Fill,
  { scope = "", examples = [] }: { scope?: string; examples?: string[] } = {},
): Form {
  const blanks: Blank[] = [];
  let position = 0;
  const clauses = command.clauses.map(({ optional, arguments: all, after }) => {
    const values = all.map((argument) => {
      const blank = { ...argument, id: `${scope}${command.name}.${position}`, optional };
      const [example = "", ...own] = argument.example;
      const value = fill(blank, examples[position++] ?? example);
      blanks.push({ ...blank, value });
      const target = argument.kind === "target" && targets.find(({ name }) => name === value);
      if (!target)
        return argument.kind === "text" && (value || !optional) ? quote(value) : value.trim();
      const within = { scope: `${blank.id}/`, examples: value === example ? own : [] };
      const inner = formOf(target, [], fill, within);
      blanks.push(...inner.blanks);
      return inner.line;
    });
    if (optional && values.every((value) => value === "")) return "";
    return all.map(({ before }, at) => `${before}${values[at] ?? ""}`).join("") + after;
  });
  return { blanks, line: [command.name, ...clauses].filter(Boolean).join(" ") };
}
