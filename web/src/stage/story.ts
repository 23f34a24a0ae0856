// What the latest events say about this step, in the terms that the stage draws.
import type { Check, Event, Place } from "../client/protocol/index.ts";
import { placeKey } from "./figure.ts";

export interface Alarm {
  readonly check: Check;
  readonly from: Place | null;
  readonly at: Place;
  readonly block: Place | null;
}

export interface Story {
  readonly event: Event | null;
  /** For each block checked so far in this unit, by `placeKey`, whether it passed. */
  readonly verdicts: ReadonlyMap<string, boolean>;
  readonly alarm: Alarm | null;
}

/** Results and the end of the script only comment on the unit before them. */
function isAfterword({ kind }: Event): boolean {
  return kind === "result" || kind === "end";
}

/** The arrivals at a part, in this unit, of blocks that have not yet moved on. */
export function waitingAt(part: string, events: readonly Event[]): Event[] {
  const unit = events.at(-1)?.unit;
  const waiting = new Map<string, Event>();
  for (const event of events) {
    const moves = ["transfer", "evict", "fill"].includes(event.kind);
    if (event.unit !== unit || !moves || !event.from || !event.block) continue;
    if (event.at.part === part) waiting.set(placeKey(event.block), event);
    else waiting.delete(placeKey(event.block));
  }
  return [...waiting.values()];
}

export function storyOf(events: readonly Event[]): Story {
  const unit = events.filter((event) => !isAfterword(event)).at(-1)?.unit;
  const verdicts = new Map<string, boolean>();
  let alarm: Alarm | null = null;
  for (const { check, block, from, at } of events.filter((event) => event.unit === unit)) {
    if (!check) continue;
    if (block) verdicts.set(placeKey(block), check.passed);
    if (!check.passed) alarm = { check, from, at, block };
  }
  return { event: events.at(-1) ?? null, verdicts, alarm };
}
