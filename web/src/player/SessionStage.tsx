import { type ReactElement, useCallback } from "react";
import { useStore } from "zustand";
import type { Place } from "../client/protocol/index.ts";
import { useSession, useSessionState } from "../session/context.ts";
import { isHurrying } from "../session/pace.ts";
import { shownScene } from "../session/scenes.ts";
import { NORMAL_SPEED, stepMsAt } from "../session/speed.ts";
import { isOutdated } from "../session/state.ts";
import { Stage } from "../stage/Stage.tsx";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { RunBar } from "./RunBar.tsx";
import "./session-stage.css";

/** The session's frame on the stage, with the state of its run above it. */
export function SessionStage(): ReactElement {
  const session = useSession();
  const frame = useSessionState((state) => state.frame);
  const selection = useSessionState((state) => state.selection);
  const stepMs = useSessionState(({ playing, speed }) => stepMsAt(playing ? speed : NORMAL_SPEED));
  const hurrying = useSessionState(isHurrying);
  const highlight = useSessionState((state) => shownScene(state)?.parts);
  const outdated = useSessionState(isOutdated);
  const loading = useSessionState((state) => state.loading);
  const refused = useSessionState(({ review }) => Boolean(review?.problems.length));
  const waiting = useStore(session.traces.store, ({ wait }) => wait !== null);
  const starts = waiting ? "once it has the trace" : "once the scenario is mended";
  const select = useCallback((place: Place | null) => session.select(place), [session]);
  return (
    <section
      className="session-stage"
      aria-label="Stage"
      aria-busy={loading}
      data-outdated={outdated || undefined}
    >
      <RunBar />
      <div className="session-stage-box">
        <ErrorBoundary>
          {frame ? (
            <Stage
              frame={frame}
              selection={selection}
              onSelect={select}
              stepMs={hurrying ? 0 : stepMs}
              highlight={highlight}
            />
          ) : (
            <p className="placeholder">
              {refused ? `The machine starts ${starts}.` : "Starting the machine…"}
            </p>
          )}
        </ErrorBoundary>
      </div>
    </section>
  );
}
