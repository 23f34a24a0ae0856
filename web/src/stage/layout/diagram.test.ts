// Lays out real runs of the core, on every protection and at every size of stage.
import { pairs, range } from "d3";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadCore } from "../../client/load.ts";
import type { Frame } from "../../client/protocol/index.ts";
import { advanceToStop } from "../../client/run.ts";
import { placeKey, wholePart } from "../figure.ts";
import { focusOrder } from "../keyboard.ts";
import type { Part, StageModule } from "../parts/part.ts";
import { MODULES } from "../parts/registry.ts";
import { labelBox } from "../shapes/label.ts";
import { namePlate } from "../shapes/panel.ts";
import { storyOf, waitingAt } from "../story.ts";
import { locate, route } from "./anchors.ts";
import { drawDiagram } from "./diagram.ts";
import { distance, inset, overlapArea, rect, type Point, type Rect } from "./geometry.ts";
import { differingDigits, layStep } from "./step.ts";
import { SMALL } from "./text.ts";
import { viewportFor } from "./viewport.ts";
import { crosses } from "./wires.ts";

const wasm = new URL("../../../../core-wasm/pkg/offchip_core_bg.wasm", import.meta.url);
const core = await loadCore(readFileSync(wasm));

const ROLLBACK = `
write 0x40 "balance=100"
flush all
capture before memory
write 0x40 "balance=5"
flush all
replay before
read 0x40`;

const TWO_VMS = `
vm create ann
vm create bob
page share ann 0 bob 0x100
as bob
write 0x140 "hello"
flush all
as kernel
peek 0x40 "hello"`;
const DISK = `disk write 5 "hello"\nfio rw=randrw iodepth=3 number_ios=3`;
const EVERYTHING = 'write 0x40 "a"\ndisk write 5 "b"\ncrash\nrecover\nread 0x40';
const SHIELD_AND_HORUS = 'storage.protection = "d-shield"\ndrain.scheme = "horus-slm"';
const MULTI_KEY = 'memory.protection = "tme-mk"\nvm.page_size = 256';

/** At most about `most` frames, evenly spread and ending with the last. */
function framesOf(preset: string, set: string, most: number, script = ROLLBACK) {
  const text = `format = 1\ntitle = "Test"\npreset = "${preset}"\nscript = '''${script}'''\n[set]\n${set}`;
  const simulation = core.load(core.parseScenario(text).scenario, { seekable: true });
  const { steps } = advanceToStop(simulation);
  return range(steps, 0, -Math.ceil(steps / most))
    .reverse()
    .map((step) => simulation.frame(step, null));
}

const SIZES = [
  [720, 430],
  [1300, 750],
  [1024, 640],
  [1920, 900],
  [620, 430],
  [620, 260],
  [390, 480],
  [390, 700],
] as const;

const MACHINES = [
  ...["none", "ctr", "ctr-mac", "merkle", "bmt"].flatMap((name) => [
    ["classroom", `memory.protection = "${name}"`],
    ["horus", `memory.protection = "${name}"`],
  ]),
  ["classroom", 'cache.levels = 3\nmemory.size = "16 KiB"'],
  ["horus", "memory.tree.arity = 2"],
  ["classroom", 'memory.protection = "tme"'],
  ["classroom", 'memory.protection = "tme"', "picture locked 0"],
  ["classroom", MULTI_KEY, TWO_VMS],
  ["classroom", `${MULTI_KEY}\ncache.levels = 3`, TWO_VMS],
  ["classroom", "vm.page_size = 256", TWO_VMS],
  ["tme-mk", "", "workload uniform vms=18 count=3"],
  ...["dm-integrity", "d-shield-pro"].flatMap((name) => [
    ["classroom", `storage.protection = "${name}"`, DISK],
    ["d-shield", `storage.protection = "${name}"`, DISK],
  ]),
  ["classroom", 'storage.protection = "d-shield-hyb"', `read 0\n${DISK}`],
  ["classroom", SHIELD_AND_HORUS, EVERYTHING],
] as [string, string, string?][];

const draw = (frame: Frame, width: number, height: number, modules = MODULES) =>
  drawDiagram(modules, frame, viewportFor({ width, height }));
const holds = (outer: Rect, inner: Rect) =>
  overlapArea(outer, inner) >= inner.width * inner.height - 0.01;
const touches = (point: Point, box: Rect) => distance(rect(point.x, point.y, 0, 0), box) < 0.01;

function clashes(items: { name: string; box: Rect }[], mayNest = false) {
  return items.flatMap((a, index) =>
    items
      .slice(index + 1)
      .filter((b) => overlapArea(a.box, b.box) > 0.01 && !(mayNest && holds(a.box, b.box)))
      .map((b) => `${a.name} / ${b.name}`),
  );
}

describe.each(MACHINES)("%s with %s", (preset, set, script) => {
  const frames = framesOf(preset, set, 20, script);
  const last = frames.at(-1)!;

  test.each(SIZES)("at %i by %i nothing overlaps, spills or is too small", (width, height) => {
    const { panels, cells, heat, labels, bounds } = draw(last, width, height);
    const words = labels.map((label) => ({ name: label.text, box: labelBox(label) }));
    const squares = heat.map(({ box }) => ({ name: "heat", box }));
    expect(clashes([...cells, ...words, ...squares])).toEqual([]);
    expect(clashes([...panels], true)).toEqual([]);
    const lost = [...panels, ...cells, ...words, ...squares].filter(
      ({ box }) => !(box.width > 0 && box.height > 0 && holds(bounds, box)),
    );
    expect(lost).toEqual([]);
    expect(
      Math.min(...labels.map(({ size }) => size)) * (width / bounds.width),
    ).toBeGreaterThanOrEqual(SMALL);
  });

  test("events have their place, a way from their origin, and a label on the stage", () => {
    for (const frame of frames) {
      const diagram = draw(frame, 720, 430);
      const { at, from, caption } = frame.events.at(-1)!;
      const { way, tag, alarm } = layStep(diagram, storyOf(frame.events));
      const end = locate(diagram, at);
      expect(end, caption).not.toBeNull();
      if (from && from.part !== at.part) {
        expect(touches(way[0]!, locate(diagram, from)!.box), caption).toBe(true);
        expect(touches(way.at(-1)!, end!.box), caption).toBe(true);
      }
      for (const callout of [tag, alarm]) {
        expect(!callout || holds(diagram.bounds, callout.box), caption).toBe(true);
      }
    }
  });

  test("the keyboard reaches every part and block once", () => {
    const diagram = draw(last, 720, 430);
    const keys = focusOrder(diagram).map(({ place }) => placeKey(place));
    expect(new Set(keys).size).toBe(keys.length);
    expect(keys).toHaveLength(diagram.panels.length + diagram.cells.length);
  });
});

describe("a rollback under a tree", () => {
  const frames = framesOf("classroom", "", 200);
  const last = frames.at(-1)!;

  test("ends with ticks up the tree and an alarm at the root", () => {
    const { verdicts, alarm } = storyOf(last.events);
    expect([...verdicts.values()]).toEqual([true, true, true, false]);
    expect(alarm?.at).toEqual(wholePart("root"));
    expect(frames.filter(({ events }) => storyOf(events).alarm)[0]?.events.at(-1)?.kind).toBe(
      "alarm",
    );
  });

  test("the controller holds what it has fetched until it is cached", () => {
    const inHand = (kind: string) =>
      waitingAt(
        "controller",
        frames.find(({ events }) => events.at(-1)?.kind === kind)!.events,
      ).map(({ label }) => label);
    expect(inHand("check")).toEqual(["C0", "T1.0", "T2.0", "T3.0"]);
    expect(inHand("update")).toEqual([]);
  });

  test("a block leaves the chip only along the bus, at right angles", () => {
    const diagram = draw(last, 720, 430);
    const bus = diagram.wires.find(({ look }) => look === "bus")!;
    const way = route(diagram, { part: "llc", index: 0 }, { part: "data", index: 77 });
    expect(pairs(way).every(([a, b]) => a.x === b.x || a.y === b.y)).toBe(true);
    const crossings = pairs(way).filter((leg) => crosses(leg, inset(diagram.gap, 0, 8)));
    expect(crossings.map(([start]) => start.x)).toEqual([bus.points[0]!.x]);
  });

  test("a place that is not drawn falls back to its part", () => {
    const diagram = draw(last, 720, 430);
    expect(locate(diagram, { part: "llc", index: 999 })?.place).toEqual(wholePart("llc"));
    expect(locate(diagram, wholePart("unheard-of"))).toBeNull();
  });

  test.each(SIZES)("at %i by %i a module's parts get boxes and clear wires", (width, height) => {
    const plate = (id: string, zone: Part["zone"], to: string): Part => ({
      id,
      zone,
      titles: [id],
      share: { min: 70, grow: 1 },
      link: { to },
      holds: [`${id}-inner`],
      draw: (box) => namePlate({ part: id, titles: [id] }, box),
    });
    const module: StageModule = {
      parts: () => [plate("engine", "chip", "controller"), plate("device", "off-chip", "engine")],
      adjust: (part) => (part.id === "memory" ? { ...part, folded: true } : part),
    };
    const diagram = draw(last, width, height, [...MODULES, module]);
    const boxOf = (part: string) => locate(diagram, { part, index: 0 })!.box;
    expect(clashes([...diagram.panels], true)).toEqual([]);
    expect(boxOf("data")).toBe(boxOf("memory"));
    const way = route(diagram, wholePart("engine"), { part: "device-inner", index: 0 });
    expect(touches(way.at(-1)!, boxOf("device"))).toBe(true);
    expect(["memory", "controller"].filter((part) => crosses(way, boxOf(part)))).toEqual([]);
  });
});

test.each(["none", "dm-integrity", "d-shield"])(
  "with %s, no words collide at any width",
  (name) => {
    for (const frame of framesOf(
      "classroom",
      `storage.protection = "${name}"`,
      2,
      EVERYTHING,
    ).concat(framesOf("classroom", `storage.protection = "${name}"`, 1, DISK))) {
      for (const width of range(300, 800, 20)) {
        const { labels } = draw(frame, width, 430);
        const words = labels.map((label) => ({ name: label.text, box: labelBox(label) }));
        expect(clashes(words), `${width} wide`).toEqual([]);
      }
    }
  },
);

test("memory and storage take turns with the room, and a watched part gets it", () => {
  const frames = framesOf("classroom", SHIELD_AND_HORUS, 60, EVERYTHING);
  const blocksAt = (line: number, ...watched: string[]) => {
    const frame = frames.findLast(({ events }) => events.at(-1)!.line === line)!;
    const { cells } = drawDiagram(
      MODULES,
      frame,
      viewportFor({ width: 720, height: 470 }),
      watched,
    );
    return ["llc", "sector"].filter((part) => cells.some(({ place }) => place.part === part));
  };
  expect(blocksAt(1)).toEqual(["llc"]);
  expect(blocksAt(2)).toEqual(["sector"]);
  expect(blocksAt(2, "llc")).toEqual(["llc", "sector"]);
});

test("two values are cut where they differ", () => {
  expect(differingDigits("7be1aa0234c00001", "c40a91f3ff000001")).toEqual(["7be1aa02", "c40a91f3"]);
  expect(differingDigits("0123456789abcdef", "0123456789abcdee")).toEqual(["…9abcdef", "…9abcdee"]);
});
