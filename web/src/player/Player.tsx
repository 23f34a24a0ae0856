import { ChartGantt, ChevronUp } from "lucide-react";
import type { ReactElement } from "react";
import { Button, IconButton } from "../ui/Button.tsx";
import { later, laterMenu } from "../ui/later.tsx";
import { Caption } from "./Caption.tsx";
import { KeySteps } from "./KeySteps.tsx";
import { OutcomeBanner } from "./OutcomeBanner.tsx";
import { Scrubber, StepReadout } from "./Scrubber.tsx";
import { SpeedSelect, Transport } from "./Transport.tsx";
import "./player.css";

const JumpMenu = laterMenu(async () => (await import("./JumpMenu.tsx")).JumpMenu);
const Timeline = later(
  async () => (await import("./Timeline.tsx")).Timeline,
  () => <div className="timeline" />,
);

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
      <KeySteps />
      <div className="player-controls">
        <Transport />
        <Scrubber />
        <StepReadout />
        <SpeedSelect />
        <JumpMenu
          trigger={
            <Button tone="quiet">
              Jump <ChevronUp aria-hidden />
            </Button>
          }
        />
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
