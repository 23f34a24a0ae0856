import type { ReactElement } from "react";
import { useSessionState } from "../../session/context.ts";
import { isOutdated } from "../../session/state.ts";
import { Button } from "../../ui/Button.tsx";
import { useWorkspace } from "../context.ts";
import { cutPower, isUnpowered, restorePower } from "./power.ts";

/** Cuts the power at the step on screen or, while it is off, brings it back. */
export function PowerButton(): ReactElement {
  const workspace = useWorkspace();
  const isOff = useSessionState(({ frame }) => isUnpowered(frame));
  const isStale = useSessionState(isOutdated);
  const act = async (): Promise<void> => {
    const { state, connection } = workspace.session;
    const { run, step } = state;
    if (!run || isOutdated(state)) return;
    // The frame on screen may trail the step.
    const frame = await connection.call((core) => core.runner.frame(step, null));
    if (run.scenario.script !== workspace.work?.scenario.script) return;
    const change = isUnpowered(frame) ? restorePower : cutPower;
    const { script, at } = change(run.scenario.script, frame, run.overview.lines);
    workspace.edit({ script }, { at, play: true });
  };
  return (
    <Button
      tone={isOff ? "plain" : "attack"}
      disabled={isStale}
      onClick={() => workspace.session.inTurn(act)}
    >
      {isOff ? "Restore power" : "Cut the power"}
    </Button>
  );
}
