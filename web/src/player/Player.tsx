import { ChartGantt } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../ui/Button.tsx";
import { Caption } from "./Caption.tsx";
import { OutcomeBanner } from "./OutcomeBanner.tsx";
import { Scrubber, StepReadout } from "./Scrubber.tsx";
import { Timeline } from "./Timeline.tsx";
import { JumpMenu, SpeedSelect, Transport } from "./Transport.tsx";
import "./player.css";

interface PlayerProps {
  showTimeline: boolean;
  onToggleTimeline: () => void;
}

export function Player({ showTimeline, onToggleTimeline }: PlayerProps): ReactElement {
  return (
    <section className="player panel" aria-label="Player">
      <div className="player-story">
        <Caption />
        <OutcomeBanner />
      </div>
      <div className="player-controls">
        <Transport />
        <Scrubber />
        <StepReadout />
        <SpeedSelect />
        <JumpMenu />
        <IconButton
          icon={ChartGantt}
          label="Timeline"
          shortcut="T"
          aria-pressed={showTimeline}
          onClick={onToggleTimeline}
        />
      </div>
      {showTimeline && <Timeline />}
    </section>
  );
}
