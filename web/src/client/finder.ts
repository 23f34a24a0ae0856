// The attack finder's goals and coverage, in words.
import type { Core } from "./core.ts";
import type { Coverage, Goal, HostMove, SearchOptions, SearchReport } from "./protocol/index.ts";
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

export const HOST_MOVES: HostMove[] = ["remap", "alias", "discard", "spy"];

const list = new Intl.ListFormat("en-GB");
const grouped = (count: number): string => count.toLocaleString("en");

export const countedMoves = (count: number): string => `${count} ${count === 1 ? "move" : "moves"}`;

/** How far one search went. */
export function extentOf({ lines, moves, power, host, depth, walks, states }: Coverage): string {
  const tried =
    walks === null
      ? `Every sequence of up to ${countedMoves(depth)}`
      : `${grouped(walks)} random walks of up to ${countedMoves(depth)}`;
  if (host)
    return `${tried} on a VM's ${list.format(lines)}, under a hostile host: ${grouped(states)} states.`;
  const attacker = moves.includes("replay") ? "" : " or copies";
  return `${tried} on ${list.format(lines)}, ${power ? "with" : "without"} power cuts${attacker}: ${grouped(states)} states.`;
}

const SLICE_MOVES = 2_000;

/** Runs a search to its end, or until it has found `enough`. */
export function searchWhole(
  core: Core,
  scenario: ScenarioInit,
  options: SearchOptions,
  enough: (report: SearchReport) => boolean = () => false,
): SearchReport {
  const search = core.search(scenario, options);
  try {
    for (;;) {
      const report = search.advance(SLICE_MOVES);
      if (report.state !== "running" || enough(report)) return report;
    }
  } finally {
    search.free();
  }
}
