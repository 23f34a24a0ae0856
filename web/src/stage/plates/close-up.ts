// The close-up: what is being computed, on the side of the trust boundary that computes it.
import { least, range } from "d3";
import type { CloseUp, Operand } from "../../client/protocol/index.ts";
import { bottom, clamp, inset, rect, type Rect, type Size } from "../layout/geometry.ts";
import { bandsOf, type Sheet } from "./bands.ts";
import { exhibitsOf } from "./exhibits.ts";
import { ladder, LOWEST_RUNG, rungsOf } from "./ladder.ts";
import { columnsIn, pointable, windowOver } from "./operands.ts";
import { type Marks, mergeMarks, type Plate, stacked } from "./plate.ts";
import { HEADING, headingOf, PADDING } from "./zones.ts";

const MARGIN = 2;
const GAP = 18;
const BETWEEN = 12;
/** From this width on, AES stands beside its pad. */
const WIDE = 600;
const BESIDE_ROWS = 208;
/** Boxes of these sizes show a read with its MAC, and a larger one magnifies it. */
const USUAL = [
  { width: 680, height: 340 },
  { width: 540, height: 404 },
];

const operandsOf = ({ operations }: CloseUp): Operand[] =>
  operations.flatMap(({ inputs, output }) => [...inputs, output]);

function sheetIn(closeUp: CloseUp, area: Rect): Sheet {
  const { x, width } = inset(area, area.width < WIDE ? 7 : PADDING, 0);
  const hasBeside = area.width >= WIDE && closeUp.operations.some(({ kind }) => kind === "aes");
  const left = hasBeside ? BESIDE_ROWS : 0;
  const columns = columnsIn(x + left, width - left, area.width < WIDE ? 78 : hasBeside ? 96 : 150);
  const long = [...operandsOf(closeUp), ...closeUp.exhibits.map(({ value }) => value)].filter(
    ({ hex }) => hex.length >= 128,
  );
  return { closeUp, x, width, columns, start: windowOver(long, columns) };
}

/** Null if it does not all fit, unless it `mayDrop` the bands that matter least. */
function compose(closeUp: CloseUp, area: Rect, mayDrop: boolean): Marks | null {
  const rungs = rungsOf(closeUp).length;
  if (rungs > 0) {
    const fits = (rungs + 1) * LOWEST_RUNG + 3 * HEADING <= area.height && area.width >= WIDE + 40;
    return fits || mayDrop ? ladder(closeUp, area) : null;
  }
  const sheet = sheetIn(closeUp, area);
  const exhibits = exhibitsOf(sheet);
  const isOnChip = closeUp.side === "chip";
  // The other side of the boundary: what lies off chip, or the chip that takes no part.
  let other = !isOnChip
    ? HEADING + 8
    : exhibits.height > 0
      ? exhibits.height + HEADING + GAP + 6
      : 0;
  let bands = bandsOf(sheet);
  const needed = (): number =>
    HEADING +
    stacked(
      bands.map(({ band }) => band),
      BETWEEN,
    ).height +
    PADDING;
  while (needed() + other > area.height && (bands.length > 1 || other > 0)) {
    if (!mayDrop) return null;
    const weakest = least(bands, ({ weight }) => weight);
    if (bands.length > 1 && (isOnChip || other === 0))
      bands = bands.filter((one) => one !== weakest);
    else other = 0;
  }
  const slack = clamp((area.height - other - needed()) / (bands.length + 1), 0, 18);
  const body = stacked(
    bands.map(({ band }) => band),
    BETWEEN + slack,
  );
  const own = rect(area.x, area.y + (isOnChip ? 0 : other), area.width, area.height - other);
  const top = own.y + HEADING + Math.max(0, (own.height - HEADING - PADDING - body.height) / 2);
  const subject = closeUp.subject.replace(/^./, (first) => first.toUpperCase());
  const main = [
    { zones: [{ boxes: [own], trusted: isOnChip }], labels: headingOf(closeUp.side, own, subject) },
    body.draw(top),
  ];
  if (other === 0) return mergeMarks(main);
  if (!isOnChip) {
    const idle = rect(area.x, area.y, area.width, HEADING);
    return mergeMarks([
      {
        zones: [{ boxes: [idle], trusted: true }],
        labels: headingOf("chip", idle, "takes no part"),
      },
      ...main,
    ]);
  }
  const gap = rect(area.x, bottom(own), area.width, GAP);
  const outside = rect(area.x, bottom(gap), area.width, other - GAP);
  return mergeMarks([
    ...main,
    {
      zones: [{ boxes: [outside], trusted: false }],
      labels: headingOf("outside", outside),
      lines: exhibits.crossings(gap),
    },
    exhibits.draw(outside.y + HEADING),
  ]);
}

function describe({ subject, operations }: CloseUp): string {
  const said = (operand: Operand): string => pointable(operand).name;
  const steps = operations.map(
    ({ kind, inputs, output }) => `${kind} of ${inputs.map(said).join(", ")} gives ${said(output)}`,
  );
  return `Close-up of ${subject}. ${steps.join(". ")}`;
}

/** As large as it can be with everything shown, and never below its natural size. */
export function layCloseUp(closeUp: CloseUp, pixels: Size): Plate {
  const ratios = USUAL.map(({ width, height }) =>
    Math.min(pixels.width / width, pixels.height / height),
  );
  const largest = Math.max(1, ...ratios);
  const at = (scale: number, mayDrop: boolean): Plate | null => {
    const bounds = rect(0, 0, pixels.width / scale, pixels.height / scale);
    const marks = compose(closeUp, inset(bounds, MARGIN), mayDrop);
    return marks && { ...mergeMarks([marks]), bounds, scale, description: describe(closeUp) };
  };
  for (const scale of range(largest, 1, -0.08)) {
    const plate = at(scale, false);
    if (plate) return plate;
  }
  return at(1, true) as Plate;
}
