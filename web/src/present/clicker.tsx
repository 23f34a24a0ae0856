// Clickers send the page keys or the arrows.
import type { ReactElement } from "react";
import { create } from "zustand";
import type { Session } from "../session/session.ts";
import { lastStep } from "../session/state.ts";
import { Button } from "../ui/Button.tsx";
import type { Shortcut } from "../ui/shortcuts.ts";

export const NEXT_KEYS = ["PageDown", "→", "↓"];
export const BACK_KEYS = ["PageUp", "←", "↑"];

const useByLine = create<boolean>(() => false);
const toggleStride = (): void => useByLine.setState((byLine) => !byLine, true);

/** Where each script line has just finished, which is where its outcome shows. */
function lineEnds({ state }: Session): number[] {
  const starts = state.run?.overview.lines.map(({ step }) => step) ?? [];
  return [...starts, lastStep(state)].map((step) => step - 1);
}

export function clickerShortcuts(session: Session): Shortcut[] {
  const next = (): void => {
    const { step } = session.state;
    const end = useByLine.getState() ? lineEnds(session).find((at) => at > step) : undefined;
    session.seek(end ?? step + 1);
  };
  const back = (): void => {
    const { step } = session.state;
    const end = useByLine.getState() ? lineEnds(session).findLast((at) => at < step) : undefined;
    session.seek(end ?? step - 1);
  };
  return [
    { keys: NEXT_KEYS, label: "Next", run: next },
    { keys: BACK_KEYS, label: "Back", run: back },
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
