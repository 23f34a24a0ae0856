// A path through a tree: each block below the one that holds its hash. The blocks stand on the side
// of the boundary where they lie, and the hashing always stands on chip.
import type { CloseUp, Operand, Operation } from "../../client/protocol/index.ts";
import { bottom, centre, clamp, rect, right, type Rect } from "../layout/geometry.ts";
import { TITLE } from "../layout/text.ts";
import { roundedPath } from "../layout/wires.ts";
import { label } from "../shapes/label.ts";
import { isFresh } from "./bands.ts";
import { arrow, flow, type Link } from "./flow.ts";
import { CHIP_HEIGHT, fieldChip, pointable, unitChip, valueChip } from "./operands.ts";
import { type Chip, type Line, type Marks, mergeMarks } from "./plate.ts";
import { HEADING, headingOf, PADDING } from "./zones.ts";

interface Rung {
  readonly hash: Operation;
  readonly check: Operation | undefined;
  /** What the block above holds of this one: its hash, or the counter that its MAC takes. */
  readonly above: Operand;
}

export const LOWEST_RUNG = CHIP_HEIGHT + 12;
const NAME_WIDTH = 42;
const BOUNDARY = 12;

export function rungsOf({ operations }: CloseUp): Rung[] {
  return operations.flatMap((hash, at) => {
    const check = operations[at + 1]?.kind === "compare" ? operations[at + 1] : undefined;
    if (hash.kind === "hash") return [{ hash, check, above: check?.inputs[1] ?? hash.output }];
    const counter = hash.kind === "mac" ? hash.inputs[2] : undefined;
    return counter?.data === "tree" ? [{ hash, check, above: counter }] : [];
  });
}

/** As many of a block's values as fit, about the one in use. `socket` is that one's box. */
function block(operand: Operand, box: Rect): Marks & { whole: Rect; socket: Rect } {
  const { fields, home, changed, was } = operand;
  const room = rect(box.x + NAME_WIDTH, box.y, box.width - NAME_WIDTH, box.height);
  if (fields.length === 0) {
    const text = `${was ? `${was.slice(0, 4)} → ` : ""}${operand.text || operand.hex.slice(0, 4)}`;
    const whole = { ...room, width: Math.min(room.width, 132) };
    return {
      chips: [{ ...valueChip(operand), title: home?.name ?? operand.name, text, box: whole }],
      whole,
      socket: whole,
    };
  }
  const count = clamp(Math.floor(room.width / 50), 1, Math.min(4, fields.length));
  const current = Math.max(
    0,
    fields.findIndex((field) => field.current),
  );
  const first = Math.min(Math.floor(current / count) * count, fields.length - count);
  const pitch = Math.min(66, room.width / count);
  const hasCurrent = fields.some((field) => field.current);
  const chips = fields.slice(first, first + count).map((field, at): Chip => {
    const isUsed = hasCurrent ? field.current : at === 0;
    const chip = fieldChip(field);
    const shown = field.current ? { ...pointable(operand), origin: field.origin } : chip.pointable;
    return {
      ...chip,
      look: isUsed ? "value" : "faint",
      changed: isUsed && changed.length > 0,
      pointable: shown,
      box: rect(room.x + at * pitch, box.y, pitch - 2, box.height),
    };
  });
  const name = label(rect(box.x, box.y, NAME_WIDTH - 4, box.height), [home?.name ?? ""], {
    tone: "kind",
    kind: operand.data,
    size: TITLE,
  });
  const whole = { ...room, width: count * pitch - 2 };
  return { chips, labels: [name], whole, socket: chips[current - first]?.box ?? whole };
}

function hashing(closeUp: CloseUp, { hash, check, above }: Rung, width: number): Link[] {
  const isMac = hash.kind === "mac";
  const noun = isMac ? `MAC at ${above.text}` : "hash";
  const unit = { chips: [unitChip(isMac ? "MAC" : "Hash", undefined, isFresh(closeUp, hash))] };
  const stored = check?.inputs[1] ?? above;
  const result = valueChip({ ...hash.output, name: isMac ? noun : "its hash" }, check && stored);
  const parent = above.fields.length > 0 ? `in ${above.home?.name}` : "root";
  const holder = isMac ? "its own" : parent;
  if (!check)
    return [
      ...(isMac && width > 300
        ? [
            {
              chips: [
                valueChip({
                  ...above,
                  name: above.fields.length > 0 ? `count ${parent}` : "root's count",
                }),
              ],
            },
          ]
        : []),
      ...(width > 200 ? [unit] : []),
      { chips: [{ ...result, title: isMac ? noun : "new hash", active: isFresh(closeUp, hash) }] },
    ];
  const passed = check.output.hex === "01";
  const verdict = {
    look: passed ? "good" : "bad",
    kind: "control",
    title: passed ? "Passes" : "Alarm",
    text: "",
  } as const;
  return [
    ...(width > 230 ? [unit] : []),
    { chips: [{ ...result, active: isFresh(closeUp, hash) }] },
    { join: passed ? "=" : "≠", chips: [valueChip({ ...stored, name: holder }, hash.output)] },
    ...(width > 320 ? [{ chips: [verdict] }] : []),
  ];
}

export function ladder(closeUp: CloseUp, area: Rect): Marks {
  const all = rungsOf(closeUp);
  const spare = area.height - 2 * HEADING - BOUNDARY - PADDING;
  const most = Math.max(2, Math.floor(spare / LOWEST_RUNG) - 1);
  // The leaf stays, and so do the rungs nearest the top.
  const rungs = all.length > most ? [...all.slice(0, 1), ...all.slice(1 - most)] : all;
  const operands = [rungs[0]?.hash.inputs[1], ...rungs.map(({ above }) => above)].flatMap(
    (one) => one ?? [],
  );
  // Where levels are left out, the block above the gap is known only as an input.
  if (rungs.length < all.length && rungs[1]?.hash.inputs[1]) operands[1] = rungs[1].hash.inputs[1];
  const outside = operands.filter(({ home }) => home?.outside).length;
  const pitch = clamp(spare / operands.length, LOWEST_RUNG - 6, 72);
  const split = area.x + clamp(area.width * 0.46, 170, 330);
  const foot = Math.min(
    bottom(area),
    area.y + 2 * HEADING + BOUNDARY + PADDING + pitch * Math.max(operands.length, 4),
  );
  const rowY = (level: number): number =>
    foot -
    HEADING -
    (level + 1) * pitch +
    (pitch - CHIP_HEIGHT) / 2 -
    (level >= outside ? BOUNDARY : 0);
  const blocks = operands.map((operand, level) =>
    block(
      operand,
      rect(area.x + PADDING, rowY(level), split - area.x - 2 * PADDING - BOUNDARY / 2, CHIP_HEIGHT),
    ),
  );

  const edge = rowY(outside - 1) - (pitch - CHIP_HEIGHT) / 2;
  const offChip = rect(area.x, edge, split - area.x - BOUNDARY / 2, foot - edge);
  const whole = rect(area.x, area.y, area.width, foot - area.y);
  const [inner, ledge] = [split + BOUNDARY / 2, edge - BOUNDARY];
  const corners = [
    [area.x + 20, area.y],
    [right(area), area.y],
    [right(area), foot],
    [inner, foot],
    [inner, ledge],
    [area.x, ledge],
    [area.x, area.y],
    [area.x + 20, area.y],
  ];
  const outline = roundedPath(
    corners.map(([x = 0, y = 0]) => ({ x, y })),
    11,
  );
  const chip = [
    rect(area.x, area.y, area.width, ledge - area.y),
    rect(inner, area.y, right(area) - inner, foot - area.y),
  ];

  const left = inner + 8;
  const climbs = rungs.map((rung, level): Marks => {
    const [child, parent] = [blocks[level], blocks[level + 1]];
    if (!child || !parent) return {};
    const [from, to] = [centre(child.whole), centre(parent.socket)];
    const isGap = level === 0 && rungs.length < all.length;
    const turn = (child.whole.y + bottom(parent.socket)) / 2 + 3;
    const points = [
      { x: from.x, y: child.whole.y },
      { x: from.x, y: turn },
      { x: to.x, y: turn },
      { x: to.x, y: bottom(parent.socket) + 1 },
    ];
    const up: Line = { points, kind: "tree", look: isGap ? "faint" : "arrow" };
    const across = arrow({ x: right(child.whole) + 2, y: from.y }, { x: left - 2, y: from.y });
    const width = right(area) - left - 4;
    return mergeMarks([
      { lines: [up, across] },
      flow(hashing(closeUp, rung, width), left, Infinity).draw(child.whole.y),
    ]);
  });
  const hidden = all.length - rungs.length;
  const remark = `${rungs[0]?.check ? "Checking" : "Updating"} the tree${hidden > 0 ? ` (${hidden} not shown)` : ""}`;
  const low = rect(area.x, foot - HEADING, offChip.width, HEADING);
  return mergeMarks([
    outside > 0
      ? {
          zones: [
            { boxes: chip, trusted: true, path: outline },
            { boxes: [offChip], trusted: false },
          ],
          labels: headingOf("outside", low),
        }
      : { zones: [{ boxes: [whole], trusted: true }] },
    { labels: headingOf("chip", area, remark) },
    ...blocks,
    ...climbs,
  ]);
}
