// The script lines that cut the power at the step on screen, and that bring it back.
import type { Frame, ParsedLine } from "../../client/protocol/index.ts";
import { lineAfter } from "../../session/lines.ts";
import { appendLines, insertLines, type Placed, timeInside } from "../../session/placement.ts";
import type { Run } from "../../session/state.ts";

type PowerEdit = Pick<Placed, "script" | "at">;
type Ran = Pick<Run, "scenario" | "lines" | "overview" | "progress">;

export function isUnpowered(frame: Frame | null): boolean {
  const phase = frame?.stage.power?.phase;
  return phase === "draining" || phase === "off";
}

/** Between two boots the power fails once, so a new cut takes the place of one that is armed. */
function withoutOtherCuts({ script, first, at }: Placed, parsed: ParsedLine[]): PowerEdit {
  const moved = parsed.map((old) => ({ ...old, line: old.line + Number(old.line >= first) }));
  const boots = moved.filter(({ command }) => command === "recover").map(({ line }) => line);
  const from = boots.findLast((line) => line < first) ?? 0;
  const until = boots.find((line) => line > first) ?? Infinity;
  const armed = moved.filter(({ line, timed }) => timed === "crash" && line > from && line < until);
  const stays = (_: string, index: number): boolean =>
    armed.every(({ line }) => line !== index + 1);
  const line = at.line - armed.filter((cut) => cut.line < at.line).length;
  return { script: script.split("\n").filter(stays).join("\n"), at: { ...at, line } };
}

export function cutPower(
  { scenario: { script }, lines, overview, progress }: Ran,
  frame: Frame,
): PowerEdit {
  const start = overview.lines.find(({ line }) => line === frame.events.at(-1)?.line);
  if (!start) return withoutOtherCuts(appendLines(script, "crash"), lines);
  // A plain `crash` would make the program's next command an error.
  const next = overview.lines.find(({ step }) => step > frame.step);
  // Nothing can come inside a line that takes no time, such as an attack.
  const isDone =
    (next?.step ?? progress.steps) === frame.step + 1 || (next ?? progress).timeNs === start.timeNs;
  const placed = isDone
    ? insertLines(script, lineAfter(lines, start.line), "after 0 ns crash")
    : timeInside(script, frame, start, "crash");
  return withoutOtherCuts(placed, lines);
}

export function restorePower(
  { scenario: { script }, lines, overview }: Ran,
  frame: Frame,
): PowerEdit {
  const line = frame.events.at(-1)?.line ?? 0;
  const next = overview.lines.find((start) => start.step > frame.step)?.line;
  const boot = lines.find((parsed) => parsed.line === next && parsed.command === "recover");
  if (boot && line > 0) return { script, at: { line: boot.line, offset: 0 } };
  return insertLines(script, line > 0 ? line + 1 : Infinity, "recover\naudit");
}
