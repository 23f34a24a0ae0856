import type { ReactElement } from "react";
import { useSessionState } from "../session/context.ts";
import { Button } from "../ui/Button.tsx";

const READERS = ["read", "recover", "audit", "disk read"];

/** Why the attack on screen has had no effect yet, and the way to give it one. */
export function AttackHint({ onTake }: { onTake: () => void }): ReactElement {
  const hint = useSessionState(({ frame, playing }) => (playing ? null : frame?.hint));
  const isFollowed = useSessionState(({ run, frame }) => {
    const shown = frame?.events.at(-1)?.line ?? 0;
    return run?.lines.some(({ line, command }) => line > shown && READERS.includes(command));
  });
  return (
    <div className="attack-hint" role="status" aria-label="Hint">
      {hint && (hint.before !== null || !isFollowed) && (
        <p>
          {hint.text}
          <Button tone="primary" onClick={onTake}>
            {hint.label}
          </Button>
        </p>
      )}
    </div>
  );
}
