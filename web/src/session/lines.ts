// What the core has parsed of a script.
import type { ParsedLine } from "../client/protocol/index.ts";

/** The distinct first arguments of a command's lines, in order: the names that `capture` gives, say. */
export function firstArguments(lines: readonly ParsedLine[], name: string): string[] {
  const own = lines.filter(({ command }) => command === name);
  return [...new Set(own.flatMap((line) => line.arguments.slice(0, 1)))];
}

export const isExpectation = ({ command }: ParsedLine): boolean => command.startsWith("expect");

/** The line after `line` and those that belong to it. */
export function lineAfter(lines: readonly ParsedLine[], line: number): number {
  const follows = (next: ParsedLine): boolean =>
    isExpectation(next) || next.command === "show" || next.command === "hurry";
  return lines.reduce((at, next) => (next.line === at && follows(next) ? at + 1 : at), line + 1);
}
