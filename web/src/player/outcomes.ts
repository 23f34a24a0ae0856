import type { Outcome } from "../client/protocol/index.ts";

export type Tone = "good" | "bad" | "alarm" | "neutral";

/** How each outcome is announced. An alarm is the defence working, so it has a tone of its own. */
export const OUTCOMES: Record<Outcome, { headline: string; tone: Tone }> = {
  ok: { headline: "Correct data", tone: "good" },
  stale: { headline: "Old data accepted", tone: "bad" },
  corrupt: { headline: "Corrupt data accepted", tone: "bad" },
  detected: { headline: "Alarm: detected", tone: "alarm" },
  corrected: { headline: "Error corrected", tone: "good" },
  unchecked: { headline: "Not checked", tone: "neutral" },
  leaked: { headline: "Secret leaked", tone: "bad" },
  hidden: { headline: "Secret hidden", tone: "good" },
  equal: { headline: "Captures equal", tone: "neutral" },
  different: { headline: "Captures differ", tone: "neutral" },
  blocked: { headline: "Blocked by access control", tone: "good" },
};
