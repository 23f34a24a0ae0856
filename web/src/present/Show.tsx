import { type ReactElement, useMemo } from "react";
import { Caption } from "../player/Caption.tsx";
import { playerShortcuts } from "../player/keys.ts";
import { OutcomeBanner } from "../player/OutcomeBanner.tsx";
import { Scrubber } from "../player/Scrubber.tsx";
import { SessionStage } from "../player/SessionStage.tsx";
import { Transport } from "../player/Transport.tsx";
import { useSession, useSessionState } from "../session/context.ts";
import type { Hands } from "../session/hands.ts";
import { currentLine, lastStep } from "../session/state.ts";
import { Prose } from "../ui/Prose.tsx";
import { useShortcuts } from "../ui/shortcuts.ts";
import { useView } from "../ui/view.ts";
import { clickerShortcuts } from "./clicker.tsx";
import "./show.css";

/** A session's stage and caption alone: for a projector or, with controls, for another site's page. */
export function Show({ title, hands }: { title: string; hands?: Hands }): ReactElement {
  const session = useSession();
  const embedded = useView() === "embed";
  const command = useSessionState(
    (state) => state.run?.scenario.script.split("\n")[currentLine(state) - 1],
  );
  const problem = useSessionState(({ review }) => review?.problems[0]);
  const step = useSessionState((state) => state.step);
  const steps = useSessionState(lastStep);
  useShortcuts(
    useMemo(
      () => [...clickerShortcuts(session), ...Object.values(playerShortcuts(session)).flat()],
      [session],
    ),
  );
  return (
    <main className="show">
      <div className="show-head">
        <h1>{title || "Offchip"}</h1>
        {!/^\s*say\b/i.test(command ?? "") && <code>{command}</code>}
      </div>
      <SessionStage hands={hands} />
      <div className="show-foot">
        {problem ? (
          <p className="problem" role="alert">
            <span>
              <Prose text={`${problem.cause} ${problem.fix}`} />
            </span>
          </p>
        ) : (
          <div className="player-story">
            <Caption />
            <OutcomeBanner />
          </div>
        )}
        {embedded ? (
          <div className="player-controls">
            <Transport />
            <Scrubber />
          </div>
        ) : (
          <progress
            className="progress-line"
            aria-label="Progress"
            value={step}
            max={Math.max(steps, 1)}
          />
        )}
      </div>
    </main>
  );
}
