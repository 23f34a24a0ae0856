// The attack finder's goals and coverage, in words.
import type { Core } from "./core.ts";
import type { Coverage, Goal, SearchOptions, SearchReport } from "./protocol/index.ts";
import type { ScenarioInit } from "./scenario-init.ts";

export const GOALS: Record<Goal, { title: string; meaning: string }> = {
  leak: { title: "Leak", meaning: "The attacker reads the program's data." },
  corrupt: { title: "Corrupt read", meaning: "The program reads what it never wrote." },
  stale: { title: "Stale read", meaning: "The program reads an old value." },
  "pad-reuse": { title: "Repeated pad", meaning: "One pad encrypts twice." },
  "false-alarm": { title: "False alarm", meaning: "A check fails, though nobody attacked." },
  "lost-write": { title: "Lost write", meaning: "A power cut loses a write that was flushed." },
};

export const isGoal = (word: string): word is Goal => Object.hasOwn(GOALS, word);

const list = new Intl.ListFormat("en-GB");
const grouped = (count: number): string => count.toLocaleString("en");

export const countedMoves = (count: number): string => `${count} ${count === 1 ? "move" : "moves"}`;

/** How far one search went. */
export function extentOf({ lines, depth, walks, states }: Coverage): string {
  const tried =
    walks === null
      ? `Every sequence of up to ${countedMoves(depth)}`
      : `${grouped(walks)} random walks of up to ${countedMoves(depth)}`;
  return `${tried} on ${list.format(lines)}: ${grouped(states)} states.`;
}

/** Runs a search to its end. */
export function searchWhole(
  core: Core,
  scenario: ScenarioInit,
  options: SearchOptions,
): SearchReport {
  const search = core.search(scenario, options);
  try {
    return search.advance(Infinity);
  } finally {
    search.free();
  }
}
