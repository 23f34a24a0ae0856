// Where script lines go, so that they happen at the step on screen.
import type { Frame, Hint, LineStart, ParsedLine } from "../client/protocol/index.ts";
import { lineAfter } from "./lines.ts";

export interface Placed {
  readonly script: string;
  /** The first and the last of the new lines. */
  readonly first: number;
  readonly last: number;
  /** The step to go on from. */
  readonly at: { line: number; offset: number | "end" };
  /** The line on screen meets them, and its end shows what they did. */
  readonly isMet?: boolean;
}

/** What `after TIME` can put inside a long command. */
const TIMED = /^(tamper|splice|capture|replay|discard|alias|page remap) [^\n]*$/;

export function insertLines(script: string, before: number, lines: string): Placed {
  const old = script.trim() === "" ? [] : script.trimEnd().split("\n");
  const added = lines.trimEnd().split("\n");
  const first = Math.min(before, old.length + 1);
  return {
    script: `${old.toSpliced(first - 1, 0, ...added).join("\n")}\n`,
    first,
    last: first + added.length - 1,
    at: { line: first, offset: 0 },
  };
}

export const appendLines = (script: string, lines: string): Placed =>
  insertLines(script, Infinity, lines);

/** Arms a command inside the line on screen, to come once the present unit is done. */
export function timeInside(
  script: string,
  frame: Frame,
  start: LineStart,
  command: string,
): Placed {
  const reached = Math.max(...frame.events.map(({ timeNs }) => timeNs), start.timeNs);
  // What is due at a unit's start comes before it, so it is set just after the present.
  const delay = Math.floor(reached - start.timeNs) + 1;
  const placed = insertLines(script, start.line, `after ${String(delay)} ns ${command}`);
  return { ...placed, at: { line: start.line + 1, offset: frame.step - start.step } };
}

/** An attack on something that the close-up on screen has read. */
function changesInput({ closeUp }: Frame, lines: string): boolean {
  const inputs = closeUp?.exhibits.filter(({ written }) => !written) ?? [];
  return inputs.some(({ target }) => `${lines} `.startsWith(`tamper ${target} `));
}

/** `end` is the run's last step that belongs to a line. */
export function placeLines(
  script: string,
  frame: Frame,
  {
    starts,
    parsed,
    end,
  }: { starts: readonly LineStart[]; parsed: readonly ParsedLine[]; end: number },
  lines: string,
): Placed {
  const index = starts.findLastIndex(({ step }) => step <= frame.step);
  const [start, event] = [starts[index], frame.events.at(-1)];
  if (!start || !event || frame.step > end) return appendLines(script, lines);
  const before = insertLines(script, start.line, lines);
  if (changesInput(frame, lines))
    return { ...before, at: { line: before.last + 1, offset: "end" }, isMet: true };
  const after = insertLines(script, lineAfter(parsed, start.line), lines);
  if (frame.step >= (starts[index + 1]?.step ?? end + 1) - 1) return after;
  // Nothing comes between the steps of a unit, so the line's first unit waits for the new lines.
  const done = frame.events.filter(({ step }) => step > start.step);
  if (done.length === frame.step - start.step && done.every(({ unit }) => unit === event.unit))
    return before;
  return TIMED.test(lines) ? timeInside(script, frame, start, lines) : after;
}

/** Puts a hint's lines around the attack's. */
export function followHint(script: string, line: number, { before, after }: Hint): Placed {
  const all = script.split("\n");
  const [attack] = all.splice(line - 1, 1);
  const lines = [before, attack, after].filter((text) => typeof text === "string");
  return insertLines(all.join("\n"), line, lines.join("\n"));
}
