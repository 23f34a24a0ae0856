// Clickers send the page keys or the arrows.
import { type ReactElement, useEffect } from "react";
import { create } from "zustand";
import { type Session, stepFrom } from "../session/session.ts";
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
  stops(state).find((at) => at > state.step) ?? stepFrom(state, "next");
const back = (state: SessionState): number =>
  stops(state).findLast((at) => at < state.step) ?? stepFrom(state, "previous");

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

/** A clicker cannot close an open menu or definition, so its keys do that, and then go to the page. */
export function useClickerPastPopups(): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const popup =
        event.target instanceof Element && event.target.closest("[role=menu], .definition");
      const keys = popup && popup.matches("[role=menu]") ? /^(Page|Arrow[LR])/ : /^(Page|Arrow)/;
      if (!popup || !keys.test(event.key)) return;
      event.stopImmediatePropagation();
      event.preventDefault();
      const press = (on: Element, key: string): boolean =>
        on.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
      press(popup, "Escape");
      press(document.body, event.key);
    };
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);
}
