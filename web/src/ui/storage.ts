// A browser may forbid storage or run out of it, and the page must work all the same.
import { notify } from "./notices.ts";

type Area = "localStorage" | "sessionStorage";

const PREFIX = "offchip.";

export function readStored(area: Area, key: string): unknown {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** Says whether the value was kept. */
export function writeStored(area: Area, key: string, value: unknown): boolean {
  try {
    window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function removeStored(area: Area, key: string): void {
  try {
    window[area].removeItem(PREFIX + key);
  } catch {
    // What cannot be reached holds nothing.
  }
}

/** The keys that begin with `start`. */
export function storedKeys(area: Area, start: string): string[] {
  try {
    return Array.from({ length: window[area].length }, (_, index) => window[area].key(index) ?? "")
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

let warned = false;

/** Says once that `writeStored` has failed, and how else to keep the work. */
export function warnUnsaved(remedy = "Use File, Save to keep a copy."): void {
  if (warned) return;
  warned = true;
  notify({
    tone: "warning",
    lasting: true,
    title: "Your work is not being saved automatically.",
    detail: `This browser's storage is full or switched off. ${remedy}`,
  });
}
