// What lies off chip for the values in the close-up, each with its way across the boundary.
import type { Exhibit } from "../../client/protocol/index.ts";
import { centre, rect, type Rect } from "../layout/geometry.ts";
import type { Sheet } from "./bands.ts";
import {
  byteRow,
  CHIP_HEIGHT,
  chipWidth,
  pointable,
  type Unplaced,
  valueChip,
} from "./operands.ts";
import { type Band, type Line, type Marks, mergeMarks } from "./plate.ts";

const isLong = ({ value }: Exhibit): boolean => value.hex.length > 16;

function chipOf({ value, feeds, outdated, target }: Exhibit): Unplaced {
  const mac = /tag/.test(feeds) ? "tag" : "MAC";
  const within = `${value.data === "mac" ? mac : "counter"} in ${value.name.replace(/.* block /, "")}`;
  const name = value.data === "control" ? `stored ${feeds}` : within;
  const origin = outdated
    ? "The chip has a newer one, which has yet to get here."
    : "It lies off chip, where an attacker can change it.";
  const named = { ...value, name: outdated ? `old ${name}` : name, origin };
  const shown =
    value.text === null
      ? pointable(named)
      : { ...pointable(named), value: `${value.data} ${value.text}` };
  return {
    ...valueChip(named),
    look: outdated ? "faint" : "value",
    pointable: { ...shown, attack: target ? `tamper ${target}` : undefined },
  };
}

/** `gap` is the strip between the chip and the box that the band lies in. */
export function exhibitsOf(sheet: Sheet): Band & { crossings: (gap: Rect) => Line[] } {
  const { closeUp, columns, start, x } = sheet;
  const [long, short] = [
    closeUp.exhibits.find(isLong),
    closeUp.exhibits.filter((one) => !isLong(one)),
  ];
  const row =
    long &&
    byteRow(
      {
        ...long.value,
        origin: long.outdated
          ? "The old bytes. The new ones have yet to get here."
          : "It lies off chip, where an attacker can change it.",
      },
      columns,
      { start, faint: long.outdated, target: long.target },
    );
  const isBeside = columns.name.x > x;
  let left = x;
  const chips = short.map((exhibit) => {
    const chip = chipOf(exhibit);
    const box = rect(left, 0, chipWidth(chip), CHIP_HEIGHT);
    left += box.width + 6;
    return { exhibit, chip, box };
  });
  const below = row && !isBeside && chips.length > 0 ? row.height + 6 : 0;
  const height = Math.max(row?.height ?? 0, chips.length > 0 ? below + CHIP_HEIGHT : 0);
  const crossing = (gap: Rect, at: number, { value, written, outdated }: Exhibit): Line => {
    const ends = [gap.y + gap.height, gap.y].map((y) => ({ x: at, y }));
    return {
      points: written ? ends.reverse() : ends,
      kind: value.data,
      look: outdated && !written ? "faint" : "arrow",
    };
  };
  return {
    height,
    draw: (y): Marks =>
      mergeMarks([
        row?.draw(below > 0 ? y : y + (height - row.height) / 2) ?? {},
        { chips: chips.map(({ chip, box }) => ({ ...chip, box: { ...box, y: y + below } })) },
      ]),
    crossings: (gap) => [
      ...(long ? [crossing(gap, columns.x + columns.pitch * (columns.count - 2), long)] : []),
      ...chips
        .filter(() => below === 0)
        .map(({ exhibit, box }) => crossing(gap, centre(box).x, exhibit)),
    ],
  };
}
