// Which picture a step gets.
import { type Picture, PICTURES } from "../client/pictures.ts";
import type { Frame } from "../client/protocol/index.ts";
import type { Size } from "./layout/geometry.ts";
import { layCloseUp } from "./plates/close-up.ts";
import type { Plate } from "./plates/plate.ts";
import { laySequence } from "./plates/sequence.ts";

export function picturesOf({ closeUp, sequence }: Frame): Picture[] {
  return [
    "machine",
    ...(closeUp ? ["close-up" as const] : []),
    ...(sequence ? ["messages" as const] : []),
  ];
}

/** The parts that a close-up draws from within. */
function partsIn({ closeUp }: Frame): string[] {
  const operands = closeUp?.operations.flatMap(({ inputs, output }) => [...inputs, output]) ?? [];
  const homes = operands.flatMap(({ home, fields }) => [
    home,
    ...fields.map((field) => field.home),
  ]);
  const kinds =
    closeUp?.operations.map(({ kind }) =>
      kind === "mac" ? "hash" : kind === "gate" ? "drive-gate" : kind,
    ) ?? [];
  return [closeUp?.at.part, ...homes.map((home) => home?.place.part), ...kinds].flatMap(
    (part) => part ?? [],
  );
}

/**
 * The user's choice, if the step has it. Else what the scene `shows`: a picture by name. Else the
 * close-up of a step that computes. Else, by the parts that are shown, the
 * close-up for a part that is in it, and the machine for any other. Else the closest view
 * there is, until the script ends.
 */
export function choosePicture(
  frame: Frame,
  shows: readonly string[],
  chosen: Picture | null,
): Picture {
  const pictures = picturesOf(frame);
  if (chosen && pictures.includes(chosen)) return chosen;
  const named = shows.find((name) => pictures.includes(name as Picture)) as Picture | undefined;
  // Between two messages, what is computed gets its own picture.
  if (named) return named === "messages" && frame.closeUp?.fresh ? "close-up" : named;
  if (frame.closeUp?.fresh) return "close-up";
  const parts = shows.filter((name) => !PICTURES.includes(name));
  if (parts.length > 0 && parts.length === shows.length)
    return partsIn(frame).some((part) => parts.includes(part)) ? "close-up" : "machine";
  if (frame.events.at(-1)?.kind === "end") return "machine";
  if (frame.closeUp) return "close-up";
  return typeof frame.sequence?.current === "number" ? "messages" : "machine";
}

/** Null for the machine. */
export function plateOf(
  { closeUp, sequence, stage }: Frame,
  picture: Picture,
  pixels: Size,
): Plate | null {
  if (picture === "close-up" && closeUp) return layCloseUp(closeUp, pixels);
  return picture === "messages" && sequence
    ? laySequence(sequence, stage.storage?.sectors ?? [], pixels)
    : null;
}
