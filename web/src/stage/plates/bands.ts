// Each kind of operation as a band of the close-up. Nothing here knows any scheme.
import type { CloseUp, Operand, Operation, Rack } from "../../client/protocol/index.ts";
import { gridCell, rect } from "../layout/geometry.ts";
import { textWidth, TITLE } from "../layout/text.ts";
import { label } from "../shapes/label.ts";
import { arrow, flow, type Link } from "./flow.ts";
import {
  byteRow,
  CHIP_HEIGHT,
  chipsOf,
  chipWidth,
  type Columns,
  unitChip,
  type Unplaced,
  valueChip,
  windowNote,
  windowOver,
} from "./operands.ts";
import { type Band, type Chip, mergeMarks, space, stacked } from "./plate.ts";

/** What the bands of one close-up share. */
export interface Sheet {
  readonly closeUp: CloseUp;
  readonly x: number;
  readonly width: number;
  readonly columns: Columns;
  /** The first byte that its rows show. */
  readonly start: number;
}

const UNITS = {
  aes: "AES",
  mac: "MAC",
  hash: "Hash",
  increment: "+ 1",
  truncate: "Cut",
  "xts-encrypt": "XTS encrypts",
  "xts-decrypt": "XTS decrypts",
  "xex-encrypt": "XEX encrypts",
  "xex-decrypt": "XEX decrypts",
} as Partial<Record<Operation["kind"], string>>;

const isTrue = ({ hex }: Operand): boolean => /^(01)+$/.test(hex);

export function isFresh({ operations, fresh }: CloseUp, operation: Operation): boolean {
  return operations.indexOf(operation) >= operations.length - fresh;
}

function unitOf({ closeUp }: Sheet, operation: Operation): Unplaced {
  const key = operation.inputs.find(({ name }) => name === "key");
  return unitChip(UNITS[operation.kind] ?? "", key, isFresh(closeUp, operation));
}

const withoutKey = ({ inputs }: Operation): Operand[] =>
  inputs.filter(({ name }) => name !== "key");

const markedAs = ({ closeUp }: Sheet): string =>
  closeUp.side === "attacker" ? "differ" : "changed in the result";

function rule({ columns }: Sheet): Band {
  const [left, right] = [columns.x, columns.x + columns.pitch * columns.count - 1.5];
  const points = (y: number): { x: number; y: number }[] =>
    [left, right].map((x) => ({ x, y: y + 4 }));
  return {
    height: 8,
    draw: (y) => ({ lines: [{ points: points(y), kind: "control", look: "rule" }] }),
  };
}

/** A sum, as on paper. Until the XOR is done, it has as many rows as are known. */
function sum(
  sheet: Sheet,
  first: Operand,
  second: Operand | undefined,
  xor: Operation | undefined,
): Band {
  const { columns, start, closeUp } = sheet;
  const active = xor && isFresh(closeUp, xor);
  return stacked([
    windowNote(xor?.output ?? first, columns, start, markedAs(sheet)),
    byteRow(first, columns, { start }),
    space(3),
    second ? byteRow(second, columns, { start, sign: "⊕" }) : space(24),
    xor ? rule(sheet) : space(8),
    xor ? byteRow(xor.output, columns, { start, sign: "=", active }) : space(33),
  ]);
}

/** AES makes a pad, and an XOR may follow. Where there is room, AES stands beside the pad. */
function cipher(sheet: Sheet, aes: Operation, xor: Operation | undefined): Band {
  const { x, width, columns, closeUp } = sheet;
  const arrived = closeUp.exhibits.find(({ feeds }) => feeds === "ciphertext")?.value;
  const second = xor?.inputs[1] ?? (arrived && { ...arrived, name: "ciphertext" });
  const rows = sum(sheet, aes.output, second, xor);
  const [seeds, unit] = [withoutKey(aes).flatMap(chipsOf), unitOf(sheet, aes)];
  if (columns.name.x === x) {
    const above = flow([{ chips: seeds }, { chips: [unit] }], x, width);
    const landing = columns.x + columns.pitch / 2;
    const down = (y: number): ReturnType<typeof arrow> =>
      arrow(
        { x: above.endsAt, y },
        { x: above.endsAt, y: y + 4 },
        { x: landing, y: y + 4 },
        { x: landing, y: y + 20 },
      );
    return stacked([above, { height: 6, draw: (y) => ({ lines: [down(y)] }) }, rows]);
  }
  return {
    height: rows.height,
    draw: (y) => {
      const padY = y + 27;
      const wide = Math.max(...seeds.map(chipWidth));
      const box = rect(x + wide + 22, padY - 23, chipWidth(unit), 46);
      const chips = seeds.map((chip, at): Chip => ({
        ...chip,
        box: rect(x, padY - CHIP_HEIGHT / 2 + at * (CHIP_HEIGHT + 6), wide, CHIP_HEIGHT),
      }));
      const feeds = chips.map((chip, at) => {
        const from = { x: x + wide, y: chip.box.y + CHIP_HEIGHT / 2 };
        const under = box.x + box.width / 2;
        return at === 0
          ? arrow(from, { x: box.x - 1, y: padY })
          : arrow(from, { x: under, y: from.y }, { x: under, y: box.y + box.height + 1 });
      });
      const out = arrow(
        { x: box.x + box.width, y: padY },
        {
          x: columns.x - Math.min(textWidth(aes.output.name, TITLE), columns.name.width - 14) - 12,
          y: padY,
        },
      );
      return mergeMarks([
        rows.draw(y),
        { chips: [...chips, { ...unit, box }], lines: [...feeds, out] },
      ]);
    },
  };
}

/** A row goes down through a unit, and comes out as another. */
function through(sheet: Sheet, operation: Operation, unit: Unplaced, beside: Unplaced[]): Band {
  const { columns, start, closeUp } = sheet;
  const from = operation.inputs.at(-1) ?? operation.output;
  const links = [{ chips: beside }, { chips: [unit] }];
  const reach = flow(links, 0, Infinity).endsAt;
  const middle = Math.max(sheet.x + reach, columns.x + (columns.pitch * columns.count) / 2);
  const down: Band = {
    height: 14,
    draw: (y) => ({ lines: [arrow({ x: middle, y: y + 1 }, { x: middle, y: y + 13 })] }),
  };
  return stacked([
    windowNote(operation.output, columns, start, markedAs(sheet)),
    byteRow(from, columns, { start }),
    down,
    flow(links, middle - reach, Infinity),
    down,
    byteRow(operation.output, columns, { start, active: isFresh(closeUp, operation) }),
  ]);
}

function verdict(good: boolean, title: string, text: string): Link {
  return { chips: [{ look: good ? "good" : "bad", kind: "control", title, text }] };
}

function comparison({ inputs: [ours, theirs], output }: Operation): Link[] {
  if (!ours || !theirs) return [];
  const passed = isTrue(output);
  const failure =
    output.name === "allowed"
      ? verdict(false, "Refused", "no access")
      : verdict(false, "Alarm", "check failed");
  return [
    { chips: [valueChip(ours, theirs)] },
    { join: passed ? "=" : "≠", chips: [valueChip(theirs, ours)] },
    passed ? verdict(true, "Passes", "no alarm") : failure,
  ];
}

function rack({ name, note, data, slots }: Rack, { x, width }: Sheet): Band {
  const height = slots.some((slot) => slot.name !== "") ? 34 : 24;
  const grid = { count: slots.length, columns: slots.length, gap: 3 };
  const titleWidth = textWidth(name, TITLE) + 10;
  return {
    height: height + 17,
    draw: (y) => ({
      labels: [
        label(rect(x, y, width, 15), [name], { tone: "title", size: TITLE }),
        label(rect(x + titleWidth, y, width - titleWidth, 15), [note]),
      ],
      chips: slots.map(({ name: title, value, current }, index) => ({
        box: gridCell(rect(x, y + 17, Math.min(width, 80 * slots.length), height), grid, index),
        look: value === "" ? "empty" : value === "spent" ? "faint" : "value",
        kind: data,
        title,
        text: value,
        active: current,
      })),
    }),
  };
}

/** The band of an operation. With the `next`, if that only finishes it. */
function bandOf(sheet: Sheet, operation: Operation, next: Operation | undefined): Band {
  const { x, width, columns, closeUp } = sheet;
  const { kind, inputs, output } = operation;
  const [first = output, second = output] = inputs;
  const own = windowOver([output, ...inputs], columns);
  switch (kind) {
    case "aes":
      return cipher(sheet, operation, next?.kind === "xor" ? next : undefined);
    case "xor":
      return sum(sheet, first, second, operation);
    case "xts-encrypt":
    case "xts-decrypt":
    case "xex-encrypt":
    case "xex-decrypt":
      return through(sheet, operation, unitOf(sheet, operation), [valueChip(second)]);
    case "gate": {
      const gate = unitChip(
        isTrue(first) ? "Gate open" : "Gate shut",
        undefined,
        isFresh(closeUp, operation),
      );
      return through(sheet, operation, gate, [
        valueChip(first.name === "allowed" ? first : { ...first, name: "match register" }),
      ]);
    }
    case "replace":
      if (output.fields.length > 0) {
        const now = chipsOf(output).map((chip) => ({
          ...chip,
          title: "after the attack",
          changed: true,
        }));
        const links = [{ chips: chipsOf(first) }, { chips: now }];
        return flow(links, Math.min(columns.x, x + width - 200), width);
      }
      return stacked([
        windowNote(output, columns, own, "differ"),
        byteRow(first, columns, { start: own, faint: true }),
        space(2),
        byteRow(output, columns, { start: own, active: true }),
      ]);
    case "search": {
      const found = isTrue(output)
        ? verdict(false, "Found", "in the clear")
        : verdict(true, "Not found", "in any byte");
      const rows = inputs.map((input, at) =>
        byteRow(input, columns, { start: at === 0 ? 0 : own }),
      );
      return stacked([...rows, flow([found], columns.x, width)], 8);
    }
    case "compare": {
      if (next?.kind !== "gate") return flow(comparison(operation), x, width);
      const result = valueChip({ ...output, text: isTrue(output) ? "1" : "0" });
      const codes = inputs.map((code) => valueChip(code));
      return flow(
        [{ chips: codes }, { chips: [unitChip("Compare", undefined, false)] }, { chips: [result] }],
        x,
        width,
      );
    }
    default: {
      const result = next?.kind === "compare" ? comparison(next) : [{ chips: chipsOf(output) }];
      return flow(
        [
          { chips: withoutKey(operation).flatMap(chipsOf) },
          { chips: [unitOf(sheet, operation)] },
          ...result,
        ],
        x,
        width,
      );
    }
  }
}

/** The bands, in order, each with its claim to stay if there is no room for all. */
export function bandsOf(sheet: Sheet): { band: Band; weight: number }[] {
  const { operations, racks } = sheet.closeUp;
  const finishes = (at: number): boolean =>
    ["aes xor", "mac compare", "hash compare", "truncate compare"].includes(
      `${operations[at - 1]?.kind} ${operations[at]?.kind}`,
    );
  const bands = operations.flatMap((operation, at) => {
    if (finishes(at)) return [];
    // An XOR that ends a read comes after the check, but belongs with its pad.
    const later = operations.slice(at + 1);
    const next = operation.kind === "aes" ? later.find(({ kind }) => kind === "xor") : later[0];
    const isPaired = operation.kind === "xor" && operations.some(({ kind }) => kind === "aes");
    if (isPaired) return [];
    const last = finishes(at + 1) || operation.kind === "aes" ? (next ?? operation) : operation;
    // Of several blocks that were put back, the first is the data.
    const weight = operation.kind === "replace" ? -at : operations.indexOf(last);
    return [
      {
        band: bandOf(sheet, operation, next),
        weight: last === operations.at(-1) && weight >= 0 ? Infinity : weight,
      },
    ];
  });
  return [...bands, ...racks.map((one) => ({ band: rack(one, sheet), weight: operations.length }))];
}
