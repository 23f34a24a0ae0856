// Lays one step's story over the diagram: the way a block takes, its label, and any alarm.
import type { Check, Event, Place } from "../../client/protocol/index.ts";
import { placeKey } from "../figure.ts";
import type { Alarm, Story } from "../story.ts";
import { locate, route } from "./anchors.ts";
import { isSmall, placeCallout } from "./callout.ts";
import type { Diagram } from "./diagram.ts";
import {
  around,
  bottom,
  centre,
  clamp,
  cutTop,
  overlapArea,
  rect,
  right,
  type Point,
  type Rect,
} from "./geometry.ts";
import { shorten, textWidth, TITLE } from "./text.ts";

export const TAG_TEXT = 13;
export const ALARM_DIGITS = 20;
const ALARM_SIZE = { width: 252, height: 68 };
const SHOWN_DIGITS = 8;
const LINE_BYTES = 64;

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
  return places.flatMap((place) => (place && locate(diagram, place)?.box) ?? []).filter(isSmall);
}

const addressOf = ({ index }: Place): string => `0x${((index ?? 0) * LINE_BYTES).toString(16)}`;

function tagText({ cells }: Diagram, { kind, label, check, block, from, at }: Event): string {
  if (check) {
    const [computed, expected] = [check.computed.slice(0, 4), check.expected.slice(0, 4)];
    return !check.passed ? "" : computed === "" ? "✓ passes" : `✓ ${computed} = ${expected}`;
  }
  if (kind === "evict" && !label.includes(kind)) return `evict ${label}`;
  const line =
    block?.part === "data" && cells.find(({ place }) => placeKey(place) === placeKey(block));
  if (!line)
    return kind === "attack" && block?.part === "data" ? `${label} ${addressOf(block)}` : label;
  // What a line looks like on the bus is the point of most lessons.
  const onBus = kind === "transfer" && [from?.part, at.part].includes("data");
  if (onBus && line.value) return `${label} · ${line.value}`;
  return at.part === "core" && /^(read|write)$/.test(label)
    ? `${label} ${line.label ?? ""}`
    : label;
}

/** As much of the window as lies on the same side of the trust boundary as a box. */
function sideOf({ chip, bounds }: Diagram, seen: Rect, box: Rect): Rect {
  const isOnChip = centre(box).y < bottom(chip);
  const side = isOnChip ? chip : cutTop(bounds, bottom(chip))[1];
  const [x, y] = [Math.max(seen.x, side.x), Math.max(seen.y, side.y)];
  return rect(
    x,
    y,
    Math.min(right(seen), right(side)) - x,
    Math.min(bottom(seen), bottom(side)) - y,
  );
}

function layAlarm(diagram: Diagram, { check, from, at, block }: Alarm, seen: Rect): AlarmLayout {
  const targets = boxesOf(diagram, [at, block]);
  const aim = targets[0] ?? diagram.chip;
  const width = clamp(textWidth(check.subject, TITLE) + 36, ALARM_SIZE.width, 320);
  const way = from ? route(diagram, from, at) : [];
  const box = placeCallout(
    diagram,
    { ...ALARM_SIZE, width },
    aim,
    targets,
    way,
    sideOf(diagram, seen, diagram.chip),
  );
  return { check, values: differingDigits(check.computed, check.expected), box, targets };
}

/** The arrowhead, which a label must not hide. */
function arrowBox(way: readonly Point[]): Rect[] {
  return way.slice(-1).map((tip) => around(tip, { width: 10, height: 10 }));
}

export function layStep(diagram: Diagram, story: Story, seen = diagram.bounds): StepLayout {
  const { event } = story;
  const alarm = story.alarm && layAlarm(diagram, story.alarm, seen);
  if (!event || event.kind === "end") return { way: [], tag: null, alarm };

  const way = event.from ? route(diagram, event.from, event.at) : [];
  const related = boxesOf(diagram, [event.from, event.block]);
  // In a large part the label belongs where the block comes to rest.
  const [target = locate(diagram, event.at)?.box] = [
    ...boxesOf(diagram, [event.at]),
    ...arrowBox(way),
  ];
  const text = shorten(tagText(diagram, event), Math.min(260, seen.width - 40), TAG_TEXT);
  if (!target || text === "" || overlapArea(target, seen) === 0) return { way, tag: null, alarm };

  const size = { width: textWidth(text, TAG_TEXT) + 18, height: 22 };
  const own = locate(diagram, event.at);
  const keepClear = [
    ...(own?.isBlock ? [own.box] : boxesOf(diagram, [event.at])),
    ...related,
    ...arrowBox(way),
  ];
  const box = placeCallout(
    diagram,
    size,
    target,
    [...keepClear, ...(alarm ? [alarm.box] : [])],
    way,
    sideOf(diagram, seen, target),
  );
  return { way, tag: { text, box, target }, alarm };
}
