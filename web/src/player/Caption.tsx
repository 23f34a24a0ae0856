import type { ReactElement } from "react";
import { useStore } from "zustand";
import { useSession, useSessionState } from "../session/context.ts";
import { isHurrying } from "../session/pace.ts";
import type { SessionState } from "../session/state.ts";
import { Prose } from "../ui/Prose.tsx";
import "./player.css";

/** Above this speed a screen reader could not keep up, so it hears only where playback stops. */
const FASTEST_SPOKEN = 1;
const LONG_CAPTION = 170;

function openingWords({ frame, arriving, playing }: SessionState): string {
  if (!frame) return "";
  if (arriving) return "Running ahead to your place in the script…";
  return playing ? "The machine boots." : "The machine has just booted. Press Play.";
}

export function Caption(): ReactElement {
  const event = useSessionState(({ frame }) => frame?.events.at(-1));
  const opening = useSessionState(openingWords);
  const hurried = useSessionState(
    (state) => isHurrying(state) || (state.playing && state.speed > FASTEST_SPOKEN),
  );
  const waiting = useStore(useSession().traces.store, ({ wait }) => wait !== null);
  const text = waiting ? "The run starts once it has the trace." : (event?.caption ?? opening);
  return (
    <p
      className="caption"
      data-kind={event?.kind === "alarm" ? "attack" : (event?.data ?? "control")}
      data-long={text.length > LONG_CAPTION || undefined}
      role="status"
      aria-label="Caption"
      aria-live={hurried ? "off" : "polite"}
    >
      <span>
        <Prose text={text} />
      </span>
    </p>
  );
}
