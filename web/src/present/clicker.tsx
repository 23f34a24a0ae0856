// Clickers send the page keys or the arrows.
import type { ReactElement } from "react";
import { create } from "zustand";
import type { Session } from "../session/session.ts";
import { lastStep, type SessionState } from "../session/state.ts";
import { Button } from "../ui/Button.tsx";
import type { Shortcut } from "../ui/shortcuts.ts";

export const NEXT_KEYS = ["PageDown", "→", "↓"];
export const BACK_KEYS = ["PageUp", "←", "↑"];

const useByLine = create<boolean>(() => false);
const toggleStride = (): void => useByLine.setState((byLine) => !byLine, true);

/** Where each script line has just finished, which is where its outcome shows. */
function lineEnds(state: SessionState): number[] {
  const starts = state.run?.overview.lines.map(({ step }) => step) ?? [];
  return [...starts, lastStep(state)].map((step) => step - 1);
}

const stops = (state: SessionState): number[] => (useByLine.getState() ? lineEnds(state) : []);
const next = (state: SessionState): number =>
  stops(state).find((at) => at > state.step) ?? state.step + 1;
const back = (state: SessionState): number =>
  stops(state).findLast((at) => at < state.step) ?? state.step - 1;

export function clickerShortcuts(session: Session): Shortcut[] {
  return [
    { keys: NEXT_KEYS, label: "Next", run: () => session.seekFrom(next) },
    { keys: BACK_KEYS, label: "Back", run: () => session.seekFrom(back) },
    { keys: ["L"], label: "Move by steps or by lines", run: toggleStride },
  ];
}

export function StrideButton(): ReactElement {
  return (
    <Button tone="quiet" title="How far the clicker moves (L)" onClick={toggleStride}>
      Each click: one {useByLine() ? "script line" : "step"}
    </Button>
  );
}
