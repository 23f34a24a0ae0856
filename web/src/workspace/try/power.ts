// The script lines that cut the power at the step on screen, and that bring it back.
import type { Frame, LineStart } from "../../client/protocol/index.ts";
import { withLines } from "../workspace.ts";

/** A changed script, and the step of its line from which to play on. */
export interface PowerEdit {
  script: string;
  at: { line: number; offset: number };
}

function insert(script: string, before: number, lines: string): string {
  return script
    .split("\n")
    .toSpliced(before - 1, 0, lines)
    .join("\n");
}

export function isUnpowered(frame: Frame | null): boolean {
  const phase = frame?.stage.power?.phase;
  return phase === "draining" || phase === "off";
}

function atTheEnd(script: string, lines: string): PowerEdit {
  const added = withLines(script, lines);
  return { script: added.script, at: { line: added.line, offset: 0 } };
}

export function cutPower(script: string, frame: Frame, lines: LineStart[]): PowerEdit {
  const event = frame.events.at(-1);
  const start = lines.find(({ line }) => line === event?.line);
  if (!event || !start) return atTheEnd(script, "crash");
  const reached = Math.max(...frame.events.map(({ timeNs }) => timeNs), start.timeNs);
  // A cut that is due at a unit's start comes before it, so it is set just after the present.
  const delay = Math.floor(reached - start.timeNs) + 1;
  return {
    script: insert(script, start.line, `after ${String(delay)} ns crash`),
    at: { line: start.line + 1, offset: event.step - start.step },
  };
}

export function restorePower(script: string, frame: Frame, lines: LineStart[]): PowerEdit {
  const line = frame.events.at(-1)?.line ?? 0;
  const next = lines.find((start) => start.step > frame.step);
  if (line === 0) return atTheEnd(script, "recover\naudit");
  if (next && /^\s*recover\b/i.test(script.split("\n")[next.line - 1] ?? "")) {
    return { script, at: { line: next.line, offset: 0 } };
  }
  return { script: insert(script, line + 1, "recover\naudit"), at: { line: line + 1, offset: 0 } };
}
