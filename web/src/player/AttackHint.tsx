import type { ReactElement } from "react";
import { useSessionState } from "../session/context.ts";
import { Button } from "../ui/Button.tsx";

/** Why the attack on screen has had no effect yet, and the way to give it one. */
export function AttackHint({ onTake }: { onTake: () => void }): ReactElement {
  const hint = useSessionState(({ frame, playing }) => (playing ? null : frame?.hint));
  const isFollowed = useSessionState(({ run, frame }) => {
    const rest = run?.scenario.script.split("\n").slice(frame?.events.at(-1)?.line);
    return rest?.some((line) => /^\s*(read|recover|audit|disk read)\b/i.test(line));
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
