// The sequence diagram: a lifeline for each party, and the messages so far from the top down.
import type { Message, SectorMark, Sequence } from "../../client/protocol/index.ts";
import { clamp, rect, type Size } from "../layout/geometry.ts";
import { shorten, SMALL, textWidth, TITLE } from "../layout/text.ts";
import { label } from "../shapes/label.ts";
import { type Marks, mergeMarks, type Plate } from "./plate.ts";

const HEAD = 40;
const LOWEST = 22;
const USUAL = { width: 620, height: 330 };

const wordsOf = ({ text, count }: Message): string => (count > 1 ? `${text} ×${count}` : text);

export function laySequence(sequence: Sequence, marks: readonly SectorMark[], pixels: Size): Plate {
  const { parties, current } = sequence;
  // A sector of metadata goes by the name that it has in the machine.
  const rename = (name: string): string =>
    marks.find(({ sector }) => name === `S${sector}`)?.label ?? name;
  const messages = sequence.messages.map((one) => ({
    ...one,
    text: one.text.replace(/(?<=^\w+ )S\d+$/, rename),
  }));
  const roomy = Math.min(pixels.width / USUAL.width, pixels.height / USUAL.height);
  const scale = Math.max(1, Math.min(roomy, pixels.height / (HEAD + 8 + messages.length * LOWEST)));
  const bounds = rect(0, 0, pixels.width / scale, pixels.height / scale);
  const [column, room] = [bounds.width / parties.length, bounds.height - HEAD - 8];
  const xOf = (party: number): number => (party + 0.5) * column;
  const rows = Math.max(1, Math.floor(room / LOWEST));
  const skipped = clamp(messages.length - rows, 0, current ?? Infinity);
  const shown = messages.slice(skipped, skipped + rows);
  const pitch = clamp(room / Math.max(shown.length, 9), LOWEST, 36);
  const yOf = (row: number): number => HEAD + (row + 1) * pitch - 3;
  const size = bounds.width < 500 ? SMALL : TITLE;

  const lifelines = parties.map(({ name, trusted }, index): Marks => {
    const box = rect(index * column + 3, 2, column - 6, bounds.height - 4);
    const points = [HEAD, bounds.height - 8].map((y) => ({ x: xOf(index), y }));
    return {
      zones: [{ boxes: [box], trusted, open: true }],
      lines: [{ points, kind: "control", look: "faint" }],
      labels: [
        label({ ...box, y: 6, height: 16 }, [name], {
          align: "middle",
          tone: "title",
          size: TITLE + 2,
        }),
        label({ ...box, y: 22, height: 14 }, [trusted ? "on chip" : "off chip"], {
          align: "middle",
          tone: trusted ? "trusted" : "kind",
          kind: "attack",
        }),
      ],
    };
  });
  const engine = parties.findIndex(({ name }) => name === "Engine");
  const arrows = shown.map((message, row): Marks => {
    const { from, to, data: kind, held } = message;
    const [y, active] = [yOf(row), skipped + row === current];
    const words = shorten(`${skipped + row + 1}  ${wordsOf(message)}`, bounds.width - 16, size);
    const width = textWidth(words, size);
    const wanted = from === to ? xOf(from) + 10 : Math.min(xOf(from), xOf(to)) + 10;
    const fits = wanted + width <= bounds.width - 6;
    const x = fits ? wanted : from === to ? xOf(from) - 10 - width : bounds.width - 6 - width;
    const box = rect(Math.max(6, x), y - (from === to ? 14 : 17), width + 1, 14);
    const begins = held > (messages[skipped + row - 1]?.held ?? 0);
    const bar = rect(xOf(engine) - 5, y, 10, row + 1 < shown.length ? pitch : 5);
    return {
      labels: [
        label(box, [words], { tone: "kind", kind, size }),
        label(rect(xOf(engine) - 50, y - 7, 40, 14), begins ? ["held"] : [], {
          align: "end",
          tone: "kind",
          kind: "plaintext",
          size,
        }),
      ],
      lines:
        from === to
          ? []
          : [
              {
                points: [from, to].map((party) => ({ x: xOf(party), y })),
                kind,
                look: "arrow",
                active,
              },
            ],
      tiles: [
        ...(held > 0 ? [{ box: bar, kind: "plaintext" as const }] : []),
        ...(from === to ? [{ box: rect(xOf(from) - 4, y - 11, 8, 8), kind }] : []),
      ],
    };
  });
  const told = messages.map(
    (one) =>
      `${parties[one.from]?.name}${one.from === one.to ? "" : ` to ${parties[one.to]?.name}`}: ${wordsOf(one)}`,
  );
  return {
    ...mergeMarks([...lifelines, ...arrows]),
    bounds,
    scale,
    description: `Messages. ${told.join(". ")}`,
  };
}
