// An operand as chips, or as a row of bytes.
import { range } from "d3";
import type { Operand, OperandField } from "../../client/protocol/index.ts";
import { rect, type Rect } from "../layout/geometry.ts";
import { shorten, SMALL, textWidth, wrap } from "../layout/text.ts";
import { label } from "../shapes/label.ts";
import type { Band, Byte, Chip, Pointable } from "./plate.ts";

export type Unplaced = Omit<Chip, "box">;

export const CHIP_HEIGHT = 38;
export const VALUE_SIZE = 13;
const HEX_HEIGHT = 24;
const LETTER_HEIGHT = 33;
/** The bit that a click flips: it turns a 1 into a 9, and most letters into letters. */
const CLICKED_BIT = "0x08";

export const bytesOf = ({ hex }: Operand): string[] => hex.match(/../g) ?? [];

/** Where the marks begin, unless everything is marked. */
export function firstChange({ changed, hex }: Operand): number | undefined {
  return changed.length * 2 < hex.length ? changed[0] : undefined;
}

/** A few of its bytes, among them the first that changed or that differs from `other`'s. */
export function glimpse(operand: Operand, count: number, other?: Operand): string {
  const [own, theirs] = [bytesOf(operand), other && bytesOf(other)];
  const differs = theirs?.findIndex((byte, at) => byte !== own[at]) ?? firstChange(operand) ?? 0;
  const start = differs < count ? 0 : Math.min(differs, own.length - count);
  const digits = own.slice(start, start + count).join("");
  return start > 0 ? `…${digits}` : own.length > 8 ? `${digits}…` : digits;
}

export function pointable(operand: Operand, said = operand.text ?? glimpse(operand, 8)): Pointable {
  const { name, origin, home, secret, changed, hex } = operand;
  const marks = changed.length > 0 ? ", changed by the attacker" : "";
  const part = home?.place.part;
  return { value: hex || name, name: `${name}: ${said}${marks}`, origin, part, secret };
}

export function fieldChip(field: OperandField): Unplaced {
  const { name, value, data, changed, origin, home } = field;
  const said = `${name}: ${value}${changed ? ", changed by the attacker" : ""}`;
  const pointable = { value: `${data} ${value}`, name: said, origin, part: home?.place.part };
  return { look: "value", kind: data, title: name, text: value, changed, pointable };
}

export function valueChip(operand: Operand, other?: Operand): Unplaced {
  return {
    look: "value",
    kind: operand.data,
    title: operand.name,
    text: operand.text ?? glimpse(operand, operand.hex.length > 16 ? 3 : 2, other),
    changed: operand.changed.length > 0,
    pointable: pointable(operand),
  };
}

/** A seed is shown as what it is made of. */
export const chipsOf = (operand: Operand): Unplaced[] =>
  operand.fields.length > 0 ? operand.fields.map(fieldChip) : [valueChip(operand)];

/** The box that computes, with its key inside it. */
export function unitChip(title: string, key: Operand | undefined, active: boolean): Unplaced {
  const text = key ? `${key.text ?? "key"} ${key.hex.slice(0, 4)}…` : "";
  return {
    look: "unit",
    kind: "control",
    title,
    text,
    active,
    pointable: key && pointable(key, text),
  };
}

export function chipWidth({ look, title, text }: Unplaced): number {
  const widths =
    look === "value" || look === "faint"
      ? [textWidth(title), textWidth(text, VALUE_SIZE, "mono")]
      : [textWidth(title, VALUE_SIZE + 1) * 1.06, textWidth(text)];
  return Math.max(46, ...widths) + 12;
}

/** The columns that all rows of a plate share. */
export interface Columns {
  readonly name: Rect;
  readonly x: number;
  readonly pitch: number;
  readonly count: number;
}

export function columnsIn(x: number, width: number, nameWidth: number): Columns {
  const count = width - nameWidth >= 16 * 17 ? 16 : 12;
  const pitch = Math.min(34, (width - nameWidth) / count);
  return { name: rect(x, 0, nameWidth - 5, 0), x: x + nameWidth, pitch, count };
}

/** The first byte of the stretch that is shown, so that it has the first change. */
export function windowOver(operands: readonly Operand[], { count }: Columns): number {
  const changed = operands.map(firstChange).find((at) => at !== undefined) ?? 0;
  return Math.floor(changed / count) * count;
}

function letterOf(hex: string): string {
  const code = parseInt(hex, 16);
  return code === 0
    ? "·"
    : code === 32
      ? "␣"
      : code > 32 && code < 127
        ? String.fromCharCode(code)
        : "?";
}

export interface RowStyle {
  readonly start: number;
  readonly sign?: string;
  readonly name?: string;
  readonly faint?: boolean;
  readonly active?: boolean;
  /** What a click on a byte tampers with. */
  readonly target?: string | null;
}

export function byteRow(operand: Operand, columns: Columns, style: RowStyle): Band {
  const { start, sign = "", name = operand.name, faint, active, target } = style;
  const all = bytesOf(operand);
  const hasLetters =
    operand.data === "plaintext" || (operand.data === "attack" && operand.changed.length === 0);
  const height = hasLetters ? LETTER_HEIGHT : HEX_HEIGHT;
  const shown = range(start, Math.min(all.length, start + columns.count));
  const byte = (y: number, at: number): Byte => ({
    box: rect(columns.x + (at - start) * columns.pitch, y, columns.pitch - 1.5, height),
    hex: all[at] ?? "",
    letter: hasLetters ? letterOf(all[at] ?? "") : null,
    changed: operand.changed.includes(at),
    attack: target ? `tamper ${target} byte ${at} xor ${CLICKED_BIT}` : undefined,
  });
  const said = shown.map((at) => (hasLetters ? letterOf(all[at] ?? "") : `${all[at]} `)).join("");
  const signWidth = sign ? 14 : 0;
  const size = columns.name.width >= 84 ? SMALL + 1 : SMALL;
  const room = columns.name.width - signWidth;
  const lines = wrap(name, room, size)
    .slice(0, 2)
    .map((line) => shorten(line, room, size));
  return {
    height,
    draw: (y) => ({
      rows: [
        {
          kind: operand.data,
          bytes: shown.map((at) => byte(y, at)),
          faint,
          active,
          pointable: pointable(operand, said.trim()),
        },
      ],
      labels: [
        label(rect(columns.name.x, y, signWidth + 2, height), [sign], { tone: "title", size: 15 }),
        ...lines.map((line, index) => {
          const middle = y + height / 2 + (index - (lines.length - 1) / 2) * (size + 1);
          const box = rect(columns.name.x + signWidth, middle - size / 2, room, size);
          return label(box, [line], { align: "end", tone: "kind", kind: operand.data, size });
        }),
      ],
    }),
  };
}

/** Which bytes the rows below show, and how many of the result's are marked. */
export function windowNote(result: Operand, columns: Columns, start: number, marked: string): Band {
  const length = result.hex.length / 2;
  const end = Math.min(length, start + columns.count) - 1;
  const which = `bytes ${start} to ${end} of ${length}`;
  const changed = result.changed.length;
  const wordings = [...(changed > 0 ? [`${which} · ${changed} ${marked}`] : []), which];
  const box = (y: number): Rect =>
    rect(columns.x + columns.pitch, y, columns.pitch * (columns.count - 1), 13);
  return { height: 15, draw: (y) => ({ labels: [label(box(y), wordings, { align: "end" })] }) };
}
