import { type ReactElement, useCallback } from "react";
import { useStore } from "zustand";
import type { Place } from "../client/protocol/index.ts";
import { useSession, useSessionState } from "../session/context.ts";
import { Stage, type StageProps } from "../stage/Stage.tsx";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { RunBar } from "./RunBar.tsx";
import "./session-stage.css";

/** The session's frame on the stage, with the state of its run above it. It fills a `.session-stage`. */
export function StageBox(
  props: Omit<StageProps, "frame" | "selection" | "onSelect">,
): ReactElement {
  const session = useSession();
  const frame = useSessionState((state) => state.frame);
  const selection = useSessionState((state) => state.selection);
  const refused = useSessionState(({ review }) => Boolean(review?.problems.length));
  const waiting = useStore(session.traces.store, ({ wait }) => wait !== null);
  const starts = waiting ? "once it has the trace" : "once the scenario is mended";
  const select = useCallback((place: Place | null) => session.select(place), [session]);
  return (
    <>
      <RunBar />
      <div className="session-stage-box">
        <ErrorBoundary>
          {frame ? (
            <Stage {...props} frame={frame} selection={selection} onSelect={select} />
          ) : (
            <p className="placeholder">
              {refused ? `The machine starts ${starts}.` : "Starting the machine…"}
            </p>
          )}
        </ErrorBoundary>
      </div>
    </>
  );
}
