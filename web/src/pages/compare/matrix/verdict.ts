import type { Outcome } from "../../../client/protocol/index.ts";
import type { MarkTone } from "../VerdictMark.tsx";

export interface Verdict {
  word: string;
  tone: MarkTone;
  meaning: string;
}

/** In the legend's order. */
export const VERDICTS = {
  hidden: { word: "hidden", tone: "good", meaning: "The attack reveals nothing." },
  ok: { word: "intact", tone: "good", meaning: "The program reads what it wrote." },
  detected: { word: "detected", tone: "alarm", meaning: "A check fails and raises the alarm." },
  leaked: { word: "leaked", tone: "bad", meaning: "The attacker learns something secret." },
  corrupt: { word: "corrupt", tone: "bad", meaning: "Wrong data is accepted." },
  stale: { word: "stale", tone: "bad", meaning: "Old data is accepted." },
  lost: { word: "lost", tone: "warning", meaning: "The data is lost even with no tampering." },
  harmless: { word: "no effect", tone: "idle", meaning: "What was changed is never read." },
  idle: {
    word: "n/a",
    tone: "idle",
    meaning: "The machine has no such part.",
  },
} satisfies Record<string, Verdict>;

export type VerdictName = keyof typeof VERDICTS;

const CHANGES_BYTES = /^\s*(tamper|splice|replay)\b.*$/gim;

/** The same script with an attacker who changes nothing. */
export const withoutAttack = (script: string): string => script.replace(CHANGES_BYTES, "");

/**
 * `control` is the outcome without the attack. If that run already loses the data, an alarm
 * would have come anyway, and is no credit to the defence.
 */
export function judge(
  outcome: Outcome | undefined,
  control: Outcome | undefined,
  attacked: boolean,
): VerdictName {
  if (outcome === undefined || outcome === "unchecked") return "idle";
  if (outcome === "equal") return "leaked";
  if (outcome === "different" || outcome === "blocked") return "hidden";
  if (outcome === "ok" && attacked) return "harmless";
  return control === "stale" || control === "corrupt" || control === "detected" ? "lost" : outcome;
}
