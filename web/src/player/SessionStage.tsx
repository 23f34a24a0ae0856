import { type ReactElement, useMemo } from "react";
import { attentionIn } from "../session/attention.ts";
import { useSessionState } from "../session/context.ts";
import type { Hands } from "../session/hands.ts";
import { stepMsOf } from "../session/pace.ts";
import { shownScene } from "../session/scenes.ts";
import { awaitsScenario, isOutdated } from "../session/state.ts";
import { AttackHint } from "./AttackHint.tsx";
import { StageBox } from "./StageBox.tsx";

interface Props {
  /** With them, it can be attacked. */
  hands?: Hands | undefined;
  /** Whether it says why an attack has had no effect yet. */
  hints?: boolean;
}

/** The stage of a page that has only one. */
export function SessionStage({ hands, hints = true }: Props): ReactElement {
  const stepMs = useSessionState(stepMsOf);
  const scene = useSessionState(shownScene);
  const lesson = useSessionState(({ run, abridged, keyed }) => (abridged && keyed ? run : null));
  const attention = useMemo(() => lesson && scene && attentionIn(lesson, scene), [lesson, scene]);
  const outdated = useSessionState(isOutdated);
  const busy = useSessionState(awaitsScenario);
  return (
    <section
      className="session-stage"
      aria-label="Stage"
      aria-busy={busy}
      data-outdated={outdated || undefined}
    >
      <StageBox
        {...attention}
        stepMs={stepMs}
        highlight={scene?.parts}
        onAttack={hands && ((lines) => hands.act(lines))}
        hasKeys
      />
      {hands && hints && <AttackHint onTake={() => hands.takeHint()} />}
    </section>
  );
}
