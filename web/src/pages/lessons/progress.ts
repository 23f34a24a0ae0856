// What this reader has done. It stays in their browser.
import type { Anchor } from "../../client/position.ts";
import { readStored, writeStored } from "../../ui/storage.ts";
import type { OpenLesson } from "./arrival.ts";

/** The choice that was picked, by the script line of its question. */
export type Picks = Readonly<Record<string, string>>;

export interface Score {
  readonly right: number;
  readonly tried: number;
}

export interface Progress {
  readonly picks: Picks;
  /** Where the reader stopped, unless that was the end. */
  readonly at?: Anchor;
  /** Of the last time that they reached the end. */
  readonly score?: Score;
}

const FINISHED = "lessons.finished";
/** A packed scenario ends in its checksum. */
const CHECKSUM_LENGTH = 12;

export function finishedLessons(): string[] {
  const stored = readStored("localStorage", FINISHED);
  return Array.isArray(stored) ? stored.filter((name) => typeof name === "string") : [];
}

export function markFinished(name: string): void {
  writeStored("localStorage", FINISHED, [...new Set([...finishedLessons(), name])]);
}

type Which = Pick<OpenLesson, "name" | "variant"> & { link?: OpenLesson["link"] };

const keyOf = ({ name, link, variant }: Which): string =>
  `progress.${name ?? link?.packed?.slice(-CHECKSUM_LENGTH)}.${variant}`;

export function readProgress(lesson: Which): Progress {
  const stored = Object(readStored("localStorage", keyOf(lesson))) as Partial<Progress>;
  // 0.1.0 kept picks for the tab.
  const old = `picks.${lesson.name ?? lesson.link?.packed}.${lesson.variant}`;
  return { ...stored, picks: Object(stored.picks ?? readStored("sessionStorage", old)) as Picks };
}

export function keepProgress(lesson: Which, change: Partial<Progress>): void {
  writeStored("localStorage", keyOf(lesson), { ...readProgress(lesson), ...change });
}
