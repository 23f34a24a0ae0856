import type { ReactElement } from "react";
import { useSessionState } from "../session/context.ts";
import "./player.css";

/** Above this speed a screen reader could not keep up, so it hears only where playback stops. */
const FASTEST_SPOKEN = 1;
const LONG_CAPTION = 170;

export function Caption(): ReactElement {
  const event = useSessionState(({ frame }) => frame?.events.at(-1));
  const started = useSessionState(({ frame }) => frame !== null);
  const hurried = useSessionState(({ playing, speed }) => playing && speed > FASTEST_SPOKEN);
  const text = event?.caption ?? (started ? "The machine has just booted. Press Play." : "");
  return (
    <p
      className="caption"
      data-kind={event?.kind === "alarm" ? "attack" : (event?.data ?? "control")}
      data-long={text.length > LONG_CAPTION || undefined}
      role="status"
      aria-label="Caption"
      aria-live={hurried ? "off" : "polite"}
    >
      <span>{text}</span>
    </p>
  );
}
