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
  const act = (): void =>
    workspace.hands.atTheStep((run, frame) => {
      const change = isUnpowered(frame) ? restorePower : cutPower;
      const { script, at } = change(run, frame);
      workspace.edit({ script }, { at, play: true });
    });
  return (
    <Button tone={isOff ? "plain" : "attack"} disabled={isStale} onClick={act}>
      {isOff ? "Restore power" : "Cut the power"}
    </Button>
  );
}
