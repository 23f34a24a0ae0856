import type { EventKind } from "../client/protocol/index.ts";
import type { Session } from "../session/session.ts";
import { nextSpeed } from "../session/speed.ts";
import { notify } from "../ui/notices.ts";
import type { Shortcut } from "../ui/shortcuts.ts";
import type { Direction } from "../worker/runner.ts";

/** The events worth jumping to. The key goes forward, and with Shift back. */
const LANDMARKS: { kind: EventKind; name: string; key: string }[] = [
  { kind: "miss", name: "miss", key: "M" },
  { kind: "evict", name: "eviction", key: "E" },
  { kind: "overflow", name: "overflow", key: "O" },
  { kind: "alarm", name: "alarm", key: "A" },
];

export function jumpShortcuts(session: Session, direction: Direction): Shortcut[] {
  const forward = direction === "next";
  return LANDMARKS.map(({ kind, name, key }) => {
    const title = `No ${name} ${forward ? "after" : "before"} this step.`;
    return {
      keys: [forward ? key : `Shift+${key}`],
      label: `${forward ? "Next" : "Previous"} ${name}`,
      run: () => session.jump(kind, direction, () => notify({ tone: "remark", title })),
    };
  });
}

type Move =
  | "play"
  | "detail"
  | "forward"
  | "back"
  | "nextLine"
  | "previousLine"
  | "start"
  | "end"
  | "faster"
  | "slower";

export function transportShortcuts(session: Session): Record<Move, Shortcut> {
  const changeSpeed = (change: 1 | -1): void => {
    session.setSpeed(nextSpeed(session.state.speed, change));
  };
  return {
    play: { keys: ["Space", "K"], label: "Play or pause", run: () => session.togglePlay() },
    forward: { keys: ["→"], label: "Step forward", run: () => session.stepOnce("next") },
    back: { keys: ["←"], label: "Step back", run: () => session.stepOnce("previous") },
    detail: {
      keys: ["D"],
      label: "Key steps or all steps",
      run: () => session.setKeyed(!session.state.keyed),
    },
    nextLine: { keys: ["Shift+→"], label: "Next line", run: () => session.stepLine("next") },
    previousLine: {
      keys: ["Shift+←"],
      label: "Previous line",
      run: () => session.stepLine("previous"),
    },
    start: { keys: ["Home"], label: "Go to the start", run: () => session.seek(0) },
    end: { keys: ["End"], label: "Go to the end", run: () => session.goTo("end") },
    faster: { keys: ["+", "="], label: "Faster", run: () => changeSpeed(1) },
    slower: { keys: ["-"], label: "Slower", run: () => changeSpeed(-1) },
  };
}

/** The player's keys, under the headings of the key help. */
export function playerShortcuts(session: Session): Record<string, Shortcut[]> {
  return {
    Play: Object.values(transportShortcuts(session)),
    Jump: [...jumpShortcuts(session, "next"), ...jumpShortcuts(session, "previous")],
  };
}
