import { ArrowLeft } from "lucide-react";
import type { ReactElement } from "react";
import { Caption } from "../../player/Caption.tsx";
import { KeySteps } from "../../player/KeySteps.tsx";
import { OutcomeBanner } from "../../player/OutcomeBanner.tsx";
import { SessionStage } from "../../player/SessionStage.tsx";
import { BACK_KEYS, NEXT_KEYS } from "../../present/clicker.tsx";
import type { Hands } from "../../session/hands.ts";
import { Button } from "../../ui/Button.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";

interface Props {
  title: string;
  /** The lines that the reader has added. */
  lines: string[];
  hands: Hands;
  onLeave: () => void;
}

/** The reader's own attack on the lesson's machine. The narration would be untrue of it. */
export function Experiment({ title, lines, hands, onLeave }: Props): ReactElement {
  useShortcuts([
    { keys: [...NEXT_KEYS, ...BACK_KEYS, "Esc"], label: "Back to the lesson", run: onLeave },
  ]);
  return (
    <main className="lesson">
      <section className="guide panel" aria-label="Lesson">
        <div className="guide-head">
          <span className="eyebrow">Your experiment</span>
          <h1>{title}</h1>
        </div>
        <div className="guide-story">
          <div className="guide-now">
            <p className="narration" role="status" aria-label="Narration">
              You are the attacker, and the machine has run again with your change. The lesson waits
              where you left it.
            </p>
            <pre className="guide-lines muted">{lines.join("\n")}</pre>
          </div>
        </div>
        <div className="guide-onward">
          <Button icon={ArrowLeft} tone="primary" onClick={onLeave}>
            Back to the lesson
          </Button>
        </div>
      </section>
      <SessionStage hands={hands} />
      <section className="step-bar panel" aria-label="Steps">
        <div className="player-story">
          <Caption />
          <OutcomeBanner />
        </div>
        <div className="step-controls">
          <KeySteps />
        </div>
      </section>
    </main>
  );
}
