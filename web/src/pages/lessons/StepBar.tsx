import { ChevronLeft, ChevronRight, Pause, Play, RotateCcw } from "lucide-react";
import type { ReactElement } from "react";
import { Caption } from "../../player/Caption.tsx";
import { KeySteps } from "../../player/KeySteps.tsx";
import { OutcomeBanner } from "../../player/OutcomeBanner.tsx";
import { SpeedSelect } from "../../player/Transport.tsx";
import { useSessionState } from "../../session/context.ts";
import type { Scene } from "../../session/scenes.ts";
import { IconButton } from "../../ui/Button.tsx";
import type { Moves } from "./moves.ts";

/** The machine's own account of each step, and the controls within a scene. */
export function StepBar({ scene, moves }: { scene?: Scene; moves: Moves }): ReactElement {
  const step = useSessionState(({ frame }) => frame?.step ?? 0);
  const playing = useSessionState((state) => state.playing);
  const command = scene?.commands.find(({ first, last }) => first <= step && step <= last);
  const isStill = !scene || scene.commands.length === 0;
  const [icon, label] = playing
    ? [Pause, "Pause"]
    : scene && step >= scene.last
      ? [RotateCcw, "Play this again"]
      : [Play, "Play"];
  return (
    <section className="step-bar panel" aria-label="Steps">
      <div className="player-story">
        {command ? (
          <Caption />
        ) : (
          <p className="caption step-hint" data-kind="control">
            {step <= 1 && "Each step of the machine is explained here as it runs."}
          </p>
        )}
        <OutcomeBanner />
      </div>
      <div className="step-controls">
        <IconButton
          icon={ChevronLeft}
          label="Step back"
          shortcut=","
          onClick={() => moves.stepBack()}
        />
        <IconButton
          {...{ icon, label }}
          shortcut="Space"
          aria-disabled={isStill}
          onClick={() => moves.togglePlay()}
        />
        <IconButton
          icon={ChevronRight}
          label="Step forward"
          shortcut="."
          onClick={() => moves.stepForward()}
        />
        <KeySteps />
        <SpeedSelect />
      </div>
    </section>
  );
}
