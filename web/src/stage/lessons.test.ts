// Walks every key step of every lesson, as the stage lays it out on a laptop and on a phone.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LESSON_TEXTS } from "../bundled/lessons.ts";
import { loadCore } from "../client/load.ts";
import { attentionIn } from "../session/attention.ts";
import { sceneAt } from "../session/scenes.ts";
import { choosePicture, plateOf } from "./choice.ts";
import { wholePart } from "./figure.ts";
import { locate } from "./layout/anchors.ts";
import { around, bottom, centre, inset, right } from "./layout/geometry.ts";
import { layMachine, windowOn } from "./layout/machine.ts";
import { layStep } from "./layout/step.ts";
import { textWidth } from "./layout/text.ts";
import { MODULES } from "./parts/registry.ts";
import { layDrain } from "./plates/drain.ts";
import { cellText } from "./shapes/cellText.ts";
import { labelBox } from "./shapes/label.ts";

const core = await loadCore(readFileSync("core-wasm/pkg/offchip_core_bg.wasm"));
/** The stage's box in a lesson, in windows of 1366×768 and 390×720. */
const BOXES = { laptop: { width: 820, height: 600 }, phone: { width: 386, height: 380 } };
const LEAST_PX = 11;

const overlap = (a, b) => a.x < right(b) && b.x < right(a) && a.y < bottom(b) && b.y < bottom(a);
const holds = (outer, box) =>
  box.x >= outer.x - 1 &&
  box.y >= outer.y - 1 &&
  right(box) <= right(outer) + 1 &&
  bottom(box) <= bottom(outer) + 1;
const dot = (point) => around(point, { width: 0, height: 0 });

function* textFaults(texts, scale, bounds) {
  for (const [index, { text, size, box }] of texts.entries()) {
    if (size * scale < LEAST_PX - 0.01) yield `“${text}” is too small`;
    if (!holds(bounds, box)) yield `“${text}” is cut off`;
    const other = texts
      .slice(0, index)
      .find((one) => overlap(inset(one.box, 0.75), inset(box, 0.75)));
    if (other) yield `“${text}” overlaps “${other.text}”`;
  }
}

/** Each thing that a caption names, and a pattern for how it is drawn. */
function named(caption) {
  const ours = caption.replace(/“[^”]*”/g, "");
  const blocks = ours.match(/\b([TN]\d+\.\d+|(CM|VA|VM|[CMV])\d+)\b/g) ?? [];
  const lines = [...ours.matchAll(/\bline (0x[0-9a-f]+)/gi)].map(([, address]) => address);
  const sectors = [...ours.matchAll(/\bsector (\d+)/gi)].map(
    ([, lba]) => `([SRW]|sectors? )${lba}`,
  );
  return [...blocks, ...lines, ...sectors];
}

function* namingFaults(caption, drawn) {
  for (const name of named(caption)) {
    if (!new RegExp(`\\b${name}\\b`, "i").test(drawn.join(" | "))) yield `${name} is not drawn`;
  }
}

const labelTexts = ({ labels }) => labels.map((label) => ({ ...label, box: labelBox(label) }));

function* plateFaults(plate, { closeUp }, caption) {
  const { chips, rows, zones, scale, bounds } = plate;
  const bytes = rows.flatMap((row) => row.bytes);
  yield* textFaults(
    [
      ...labelTexts(plate),
      ...chips.map(({ title, text, box }) => ({ text: `${title} ${text}`, size: 11, box })),
      ...bytes.map(({ hex, box }) => ({ text: hex, size: 11, box })),
    ],
    scale,
    bounds,
  );
  for (const { title, text, box } of chips) {
    if (Math.max(textWidth(title), textWidth(text)) > box.width + 1)
      yield `“${title} ${text}” spills`;
  }
  const onChip = (box) =>
    zones.some((zone) => zone.trusted && zone.boxes.some((one) => holds(one, box)));
  const values = [
    ...chips,
    ...rows.flatMap((row) => row.bytes.map(({ box }) => ({ ...row, box }))),
  ];
  for (const { pointable, look, title, box } of values) {
    const computes = look === "unit" || pointable?.secret;
    if (computes && onChip(box) !== (closeUp.side === "chip"))
      yield `${title ?? pointable.name} is on the wrong side`;
  }
  for (const { attack, box } of bytes)
    if (attack && onChip(box)) yield "the attacker reaches a byte on chip";
  const words = [
    ...plate.labels.map(({ text }) => text),
    ...chips.map(({ title, text }) => `${title} ${text}`),
  ];
  if (caption) yield* namingFaults(caption, words);
}

function* machineFaults(layout, pixels, caption, shows) {
  const { diagram, story, size } = layout;
  const seen = windowOn(layout, null);
  const { way, tag, alarm } = layStep(diagram, story, seen);
  const cells = diagram.cells.map((cell) => ({ ...cell, shown: cellText(cell) }));
  const inCells = cells.filter(({ shown }) => shown.label + shown.value !== "");
  const texts = inCells.map(({ shown, box }) => ({
    text: `${shown.label} ${shown.value}`,
    size: shown.size,
    box: around(centre(box), { width: 8, height: 8 }),
  }));
  yield* textFaults([...labelTexts(diagram), ...texts], pixels.width / size.width, diagram.bounds);
  const { event } = story;
  if (!caption) {
    const shown = shows.flatMap((part) => locate(diagram, wholePart(part))?.box ?? []);
    if (shown.length > 0 && !overlap(seen, shown[0])) yield `${shows} is off screen`;
    return;
  }
  const at = locate(diagram, event.at);
  if (!at) return yield `${event.at.part} is nowhere`;
  if (!overlap(seen, at.box) && event.kind !== "result") yield `${event.at.part} is off screen`;
  for (const card of [tag, alarm])
    if (card && !holds(seen, card.box)) yield "a label is off screen";
  const isOnChip = (box) => holds(diagram.chip, box);
  if (event.kind === "attack" && way.some((point) => isOnChip(dot(point))) && !isOnChip(at.box))
    yield "the attack passes through the chip";
  if (tag && isOnChip(tag.target) && !isOnChip(tag.box)) yield `“${tag.text}” leaves the chip`;
  if (tag && !isOnChip(tag.target) && overlap(inset(diagram.chip, 1), tag.box))
    yield `“${tag.text}” enters the chip`;
  if (alarm && !isOnChip(alarm.box)) yield "a check is drawn off chip";
  const words = [
    ...diagram.labels.map(({ text }) => text),
    ...texts.map(({ text }) => text),
    tag?.text,
  ];
  yield* namingFaults(caption, words);
}

function* faultsOf(frame, shows, attention, pixels) {
  const { kind, caption: said } = frame.events.at(-1);
  const caption = kind === "command" ? "" : said;
  const plate = plateOf(frame, choosePicture(frame, shows, null), pixels);
  const look = { ...attention, shows, selection: null, zoom: 1 };
  if (plate) yield* plateFaults(plate, frame, caption);
  else yield* machineFaults(layMachine(MODULES, frame, pixels, look), pixels, caption, shows);
  if (frame.drain.length > 0) yield* plateFaults(layDrain(frame.drain, pixels.width), frame, "");
}

describe.each([...LESSON_TEXTS])("%s", (_, text) => {
  test("has a picture that fits its words at every key step", () => {
    const { scenario } = core.parseScenario(text);
    const simulation = core.load(scenario, { seekable: true });
    const progress = simulation.advance(20_000);
    const run = { scenario, progress, overview: simulation.overview() };
    const { keySteps, lines, cues } = run.overview;
    const spoken = lines.filter(({ line }) => cues.some((cue) => cue.line === line));
    const faults = [...keySteps, ...spoken].flatMap(({ step, line }) => {
      const [frame, scene] = [simulation.frame(step, null, true), sceneAt(run, step)];
      return Object.entries(BOXES).flatMap(([device, pixels]) => {
        const found = [...new Set(faultsOf(frame, scene.parts, attentionIn(run, scene), pixels))];
        return found.map((fault) => `${device}, line ${line}, step ${step}: ${fault}`);
      });
    });
    simulation.free();
    expect(spoken.length).toBeGreaterThan(0);
    expect(faults).toEqual([]);
    for (const { line } of lines)
      expect(keySteps.filter((key) => key.line === line).length).toBeLessThanOrEqual(7);
  }, 60_000);
});
