import type { ReactElement } from "react";
import { useSessionState } from "../session/context.ts";
import { stepMsOf } from "../session/pace.ts";
import { shownScene } from "../session/scenes.ts";
import { awaitsScenario, isOutdated } from "../session/state.ts";
import { StageBox } from "./StageBox.tsx";

/** The stage of a page that has only one. */
export function SessionStage(): ReactElement {
  const stepMs = useSessionState(stepMsOf);
  const highlight = useSessionState((state) => shownScene(state)?.parts);
  const outdated = useSessionState(isOutdated);
  const busy = useSessionState(awaitsScenario);
  return (
    <section
      className="session-stage"
      aria-label="Stage"
      aria-busy={busy}
      data-outdated={outdated || undefined}
    >
      <StageBox stepMs={stepMs} highlight={highlight} />
    </section>
  );
}
