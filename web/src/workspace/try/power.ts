// The script lines that cut the power at the step on screen, and that bring it back.
import type { Frame, LineStart } from "../../client/protocol/index.ts";
import {
  appendLines,
  insertLines,
  lineAfter,
  type Placed,
  timeInside,
} from "../../session/placement.ts";

type PowerEdit = Pick<Placed, "script" | "at">;

const ARMS = /^\s*after\b.*\bcrash\s*(#.*)?$/i;
const RECOVERS = /^\s*recover\b/i;

export function isUnpowered(frame: Frame | null): boolean {
  const phase = frame?.stage.power?.phase;
  return phase === "draining" || phase === "off";
}

/** Between two boots the power fails once, so a new cut takes the place of one that is armed. */
function withoutOtherCuts({ script, first, at }: Placed): PowerEdit {
  const lines = script.split("\n");
  const from = lines.findLastIndex((text, index) => index < first && RECOVERS.test(text));
  const until = lines.findIndex((text, index) => index >= first && RECOVERS.test(text));
  const stays = (text: string, index: number): boolean =>
    index === first - 1 || index < from || (until >= 0 && index > until) || !ARMS.test(text);
  const line = lines.slice(0, at.line - 1).filter(stays).length + 1;
  return { script: lines.filter(stays).join("\n"), at: { ...at, line } };
}

export function cutPower(script: string, frame: Frame, lines: LineStart[]): PowerEdit {
  const start = lines.find(({ line }) => line === frame.events.at(-1)?.line);
  if (!start) return withoutOtherCuts(appendLines(script, "crash"));
  // A plain `crash` would make the program's next command an error.
  const isDone = lines.some(({ step }) => step === frame.step + 1);
  return withoutOtherCuts(
    isDone
      ? insertLines(script, lineAfter(script, start.line), "after 0 ns crash")
      : timeInside(script, frame, start, "crash"),
  );
}

export function restorePower(script: string, frame: Frame, lines: LineStart[]): PowerEdit {
  const line = frame.events.at(-1)?.line ?? 0;
  const next = lines.find((start) => start.step > frame.step);
  if (next && line > 0 && RECOVERS.test(script.split("\n")[next.line - 1] ?? "")) {
    return { script, at: { line: next.line, offset: 0 } };
  }
  return insertLines(script, line > 0 ? line + 1 : Infinity, "recover\naudit");
}
