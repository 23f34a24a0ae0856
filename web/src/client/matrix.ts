// The words for the security matrix's verdicts and promises, on the page and the command line.
import type { MatrixVerdict, Promise as SchemePromise } from "./protocol/index.ts";

/** In the legend's order. */
export const VERDICTS: Record<MatrixVerdict, { word: string; meaning: string }> = {
  hidden: { word: "hidden", meaning: "The attack reveals nothing." },
  intact: { word: "intact", meaning: "The program reads what it wrote." },
  detected: { word: "detected", meaning: "A check fails and raises the alarm." },
  blocked: { word: "blocked", meaning: "Access control refuses the attack." },
  corrected: { word: "corrected", meaning: "A check fails, and the change is undone." },
  leaked: { word: "leaked", meaning: "The attacker learns something secret." },
  corrupt: { word: "corrupt", meaning: "Wrong data is accepted." },
  stale: { word: "stale", meaning: "Old data is accepted." },
  lost: { word: "lost", meaning: "The data is lost even with no tampering." },
  "no-effect": { word: "no effect", meaning: "What was changed is never read." },
  "not-applicable": { word: "n/a", meaning: "The machine has no such part." },
};

export const PROMISES: Record<SchemePromise, string> = {
  secrecy: "secrecy",
  unlinkability: "hidden repeats",
  isolation: "isolation of VMs",
  "host-secrecy": "secrecy from the host",
  "page-integrity": "integrity of pages",
  integrity: "integrity",
  freshness: "freshness",
  durability: "durability",
  "flush-durability": "durability of flushed writes",
  "media-secrecy": "secrecy of the media",
  "buffer-secrecy": "secrecy of the buffer",
};
