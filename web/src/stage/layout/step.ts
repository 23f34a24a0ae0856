// Lays one step's story over the diagram: the way a block takes, its label, and any alarm.
import type { Check, Event, Place } from "../../client/protocol/index.ts";
import type { Alarm, Story } from "../story.ts";
import { locate, route } from "./anchors.ts";
import { placeCallout } from "./callout.ts";
import type { Diagram } from "./diagram.ts";
import { around, centre, type Point, type Rect } from "./geometry.ts";
import { shorten, textWidth } from "./text.ts";

export const TAG_TEXT = 13;
export const ALARM_DIGITS = 20;
const ALARM_SIZE = { width: 252, height: 68 };
const SHOWN_DIGITS = 8;
/** A callout may lie on a part larger than this, since it leaves the part in sight. */
const LARGE_AREA = 9000;

export interface Tag {
  readonly text: string;
  readonly box: Rect;
  readonly target: Rect;
}

export interface AlarmLayout {
  readonly check: Check;
  readonly values: readonly [string, string];
  readonly box: Rect;
  readonly targets: readonly Rect[];
}

export interface StepLayout {
  readonly way: readonly Point[];

  readonly tag: Tag | null;
  readonly alarm: AlarmLayout | null;
}

/** The same few digits of two values, chosen so that a difference is among them. */
export function differingDigits(a: string, b: string): [string, string] {
  const [left, right] = [a.replace(/\s/g, ""), b.replace(/\s/g, "")];
  const first = Array.from(left).findIndex((digit, index) => digit !== right[index]);
  const excerpt = (digits: string): string =>
    first < SHOWN_DIGITS
      ? digits.slice(0, SHOWN_DIGITS)
      : `…${digits.slice(first + 2 - SHOWN_DIGITS, first + 1)}`;
  return [excerpt(left), excerpt(right)];
}

function boxesOf(diagram: Diagram, places: readonly (Place | null)[]): Rect[] {
  return places
    .flatMap((place) => (place && locate(diagram, place)?.box) ?? [])
    .filter(({ width, height }) => width * height < LARGE_AREA);
}

function tagText({ kind, label, check }: Event): string {
  if (check) {
    const [computed, expected] = [check.computed.slice(0, 4), check.expected.slice(0, 4)];
    return check.passed ? `✓ ${computed} = ${expected}` : "";
  }
  const named = ["hit", "miss", "evict"].includes(kind) && !label.toLowerCase().includes(kind);
  return named ? `${kind} ${label}`.trim() : label;
}

function layAlarm(diagram: Diagram, { check, at, block }: Alarm): AlarmLayout {
  const targets = boxesOf(diagram, [at, block]);
  const aim = around(
    { x: centre(targets[0] ?? diagram.gap).x, y: centre(diagram.gap).y },
    { width: 1, height: 1 },
  );
  const box = placeCallout(diagram, ALARM_SIZE, aim, targets);
  return { check, values: differingDigits(check.computed, check.expected), box, targets };
}

/** The arrowhead, which a label must not hide. */
function arrowBox(way: readonly Point[]): Rect[] {
  return way.slice(-1).map((tip) => around(tip, { width: 10, height: 10 }));
}

export function layStep(diagram: Diagram, story: Story): StepLayout {
  const { event } = story;
  const alarm = story.alarm && layAlarm(diagram, story.alarm);
  if (!event || event.kind === "end") return { way: [], tag: null, alarm };

  const way = event.from ? route(diagram, event.from, event.at) : [];
  const related = boxesOf(diagram, [event.from, event.block]);
  const target = locate(diagram, event.at)?.box;
  const text = shorten(tagText(event), Math.min(260, diagram.bounds.width - 40), TAG_TEXT);
  if (!target || text === "") return { way, tag: null, alarm };

  const size = { width: textWidth(text, TAG_TEXT) + 18, height: 22 };
  const keepClear = [...boxesOf(diagram, [event.at]), ...related, ...arrowBox(way)];
  const box = placeCallout(diagram, size, target, [...keepClear, ...(alarm ? [alarm.box] : [])]);
  return { way, tag: { text, box, target }, alarm };
}
