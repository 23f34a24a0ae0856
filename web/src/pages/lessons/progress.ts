// What this reader has done. It stays in their browser.
import { readStored, writeStored } from "../../ui/storage.ts";

/** The choice that was picked, by the script line of its question. */
export type Picks = Readonly<Record<string, string>>;

const FINISHED = "lessons.finished";

export function finishedLessons(): string[] {
  const stored = readStored("localStorage", FINISHED);
  return Array.isArray(stored) ? stored.filter((name) => typeof name === "string") : [];
}

export function markFinished(name: string): void {
  writeStored("localStorage", FINISHED, [...new Set([...finishedLessons(), name])]);
}

export function readPicks(lesson: string): Picks {
  const stored = readStored("sessionStorage", `picks.${lesson}`);
  const entries = Object.entries(typeof stored === "object" ? (stored ?? {}) : {});
  return Object.fromEntries(entries.filter(([, pick]) => typeof pick === "string"));
}

export function writePicks(lesson: string, picks: Picks): void {
  writeStored("sessionStorage", `picks.${lesson}`, picks);
}
