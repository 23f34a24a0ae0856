import {
  ChevronLeft,
  ChevronRight,
  ChevronsLeft,
  ChevronsRight,
  type LucideIcon,
  Pause,
  Play,
  RotateCcw,
  SkipBack,
  SkipForward,
} from "lucide-react";
import type { ReactElement } from "react";
import { useSession, useSessionState } from "../session/context.ts";
import { SPEEDS } from "../session/speed.ts";
import { isAtEnd } from "../session/state.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { formatCompact } from "../ui/format.ts";
import type { Shortcut } from "../ui/shortcuts.ts";
import { transportShortcuts } from "./keys.ts";
import "./player.css";

export function Transport(): ReactElement {
  const session = useSession();
  const playing = useSessionState((state) => state.playing);
  const atStart = useSessionState((state) => state.step === 0);
  const atEnd = useSessionState(isAtEnd);
  const moves = transportShortcuts(session);
  const [icon, label] = playing
    ? [Pause, "Pause"]
    : atEnd && !atStart
      ? [RotateCcw, "Replay"]
      : [Play, "Play"];
  return (
    <div className="transport" role="group" aria-label="Playback">
      <MoveButton icon={SkipBack} move={moves.start} idle={atStart} />
      <MoveButton icon={ChevronsLeft} move={moves.previousLine} idle={atStart} />
      <MoveButton icon={ChevronLeft} move={moves.back} idle={atStart} />
      <Button tone="primary" icon={icon} title={`${label} (Space)`} onClick={moves.play.run}>
        {label}
      </Button>
      <MoveButton icon={ChevronRight} move={moves.forward} idle={atEnd} />
      <MoveButton icon={ChevronsRight} move={moves.nextLine} idle={atEnd} />
      <MoveButton icon={SkipForward} move={moves.end} idle={atEnd} />
    </div>
  );
}

interface MoveButtonProps {
  icon: LucideIcon;
  move: Shortcut;
  idle: boolean;
}

// Not `disabled`, which would drop the focus of someone who steps to the end by keyboard.
function MoveButton({ icon, move, idle }: MoveButtonProps): ReactElement {
  return (
    <IconButton
      icon={icon}
      label={move.label}
      shortcut={move.keys.join(" or ")}
      aria-disabled={idle}
      onClick={move.run}
    />
  );
}

export function SpeedSelect(): ReactElement {
  const session = useSession();
  const speed = useSessionState((state) => state.speed);
  return (
    <select
      className="speed"
      aria-label="Speed"
      title="Speed (+ and -)"
      value={speed}
      onChange={(event) => session.setSpeed(Number(event.target.value))}
    >
      {SPEEDS.map((listed) => (
        <option key={listed} value={listed}>
          {formatCompact(listed)}×
        </option>
      ))}
    </select>
  );
}
