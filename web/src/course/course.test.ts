import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import outline from "../../../scenarios/course.json";
import { LESSON_TEXTS, NAMED_TEXTS } from "../bundled/lessons.ts";
import { packScenario, unpackScenario } from "../client/link.ts";
import { loadCore } from "../client/load.ts";
import { Phrasebook } from "../client/narration.ts";
import { PICTURES } from "../client/pictures.ts";
import { advanceToStop, runScenario } from "../client/run.ts";
import { answersOf, ladder } from "../pages/lessons/answers.ts";
import { findTerms, TERMS } from "../pages/lessons/glossary/terms.ts";
import { STARTER } from "../pages/lessons/starter.ts";
import { beatAt } from "../session/pace.ts";
import { scenesOf, variantsOf } from "../session/scenes.ts";
import { drawDiagram } from "../stage/layout/diagram.ts";
import { viewportFor } from "../stage/layout/viewport.ts";
import { unknownParts } from "../stage/parts/names.ts";
import { MODULES } from "../stage/parts/registry.ts";
import { COURSE } from "./course.ts";

const core = await loadCore(readFileSync("core-wasm/pkg/offchip_core_bg.wasm"));
const { metrics } = core.catalog();
const phrasebook = new Phrasebook(core, NAMED_TEXTS);
const LESSON_STAGE = viewportFor({ width: 900, height: 560 });
const lesson = (name) => core.parseScenario(LESSON_TEXTS.get(name)!).scenario;

async function examine(scenario) {
  const simulation = core.load(scenario, { seekable: true });
  const progress = advanceToStop(simulation);
  const [overview, report] = [simulation.overview(), simulation.report()];
  const run = { scenario, progress, overview, report, cancelled: false };
  const frameAt = (step) => simulation.frame(step, null);
  const answers = await answersOf(run, metrics, async (step) => frameAt(step).metrics);
  const undrawn = scenesOf(run).flatMap(({ parts, last }) => {
    if (parts.length === 0) return [];
    const { panels, cells } = drawDiagram(MODULES, frameAt(last), LESSON_STAGE, parts);
    const drawn = [...PICTURES, ...[...panels, ...cells].map(({ place }) => place.part)];
    return [...parts.filter((part) => !drawn.includes(part)), ...unknownParts(parts, frameAt(0))];
  });
  simulation.free();
  return { run, answers, undrawn };
}

test("the outline lists every lesson once, after the lessons that it needs", () => {
  const entries = outline.chapters.flatMap(({ lessons }) => lessons);
  const names = entries.map(({ name }) => name);
  expect(names.toSorted()).toEqual([...LESSON_TEXTS.keys()].sort());
  for (const [index, { needs }] of entries.entries()) {
    expect(names.slice(0, index)).toEqual(expect.arrayContaining(needs));
  }
  expect(TERMS.filter((term) => !names.includes(term.lesson))).toEqual([]);
});

describe.each(COURSE.map(({ name }) => name))("%s", (name) => {
  test("has answers, outlines what is drawn, and differs from its variants", async () => {
    const scenario = lesson(name);
    const { run, answers, undrawn } = await examine(scenario);
    expect(undrawn).toEqual([]);
    expect(answers.length).toBe(scenario.script.match(/^ask /gm)?.length);
    for (const { choices, right } of answers) {
      expect(choices).toContain(right);
      expect(choices.length).toBeGreaterThan(1);
    }
    for (const { set } of variantsOf(run)) {
      const { results, metrics } = runScenario(core, {
        ...scenario,
        set: { ...scenario.set, ...set },
      });
      expect([results, metrics]).not.toEqual([run.report.results, run.report.metrics]);
    }
  }, 120_000);

  test("has a short link after a few changes, and comes back whole", () => {
    const { script, set, ...rest } = lesson(name);
    const changed = {
      ...rest,
      script: `${script}say Now a line of my own.\nwrite 0x80 "mine"\nread 0x80\n`,
      set: { ...set, "cache.llc.ways": "4", "aes.units": "2" },
    };
    const packed = phrasebook.pack(changed);
    expect(packed.length).toBeLessThan(850);
    expect(phrasebook.unpack(packed).scenario).toEqual(changed);
  });
});

test("a short link runs the same where its sentences are unknown", () => {
  const scenario = lesson("counter-mode");
  const packed = phrasebook.pack(scenario);
  const forgotten = new Phrasebook(core, []).unpack(packed).scenario;
  expect(forgotten.script).toContain("reworded");
  for (const other of [forgotten, unpackScenario(core, packed).scenario]) {
    expect(runScenario(core, other)).toEqual(runScenario(core, scenario));
  }
});

test("every sentence that a released link can name is still known", () => {
  const names = readFileSync("frozen/format-1/vocabulary/sentence-names.txt", "utf8");
  const script = names.replace(/^(?=.)/gm, "say ~lesson:");
  const opened = phrasebook.unpack(packScenario(core, { ...STARTER, script })).scenario.script;
  expect(opened).toContain("A pad must never repeat");
  expect(opened).not.toMatch(/reworded|~lesson/);
});

test("a lesson's lines change no result", () => {
  const script = STARTER.script.replace(/^(say|ask|show|hurry|variant)\b.*/gm, "");
  expect(runScenario(core, { ...STARTER, script }).digest).toBe(runScenario(core, STARTER).digest);
});

test("a question is answered by its own scene, or not at all", async () => {
  const script =
    'read 0\nask "a"\nwrite 0 "x"\nask "b" added memory.reads\nread 64\nask "c" memory.reads\nread 128';
  const { answers } = await examine({ ...STARTER, script, set: { "memory.protection": "none" } });
  expect(answers.map(({ question, right }) => question.text + right)).toEqual(["b1", "c3"]);
});

test("the first example reaches its attack within a quarter of a minute", async () => {
  const { run } = await examine(lesson("tree-stops-rollback"));
  const attack = scenesOf(run).find(({ commands }) => commands[0]?.text.startsWith("replay"))!;
  let ms = 0;
  for (let step = 0; step < attack.first;) {
    const beat = beatAt(run, step, { speed: 1, abridged: false, keyed: true, calm: false });
    [ms, step] = [ms + beat.waitMs, beat.next];
  }
  expect(ms).toBeLessThan(15_000);
});

test("the right number may stand anywhere among distinct, possible ones", () => {
  const places = [0, 1, 2, 3].map((salt) => ladder(1000, "count", salt).indexOf(1000));
  expect(places).toEqual([0, 1, 2, 3]);
  for (const [value, unit] of [
    [0, "count"],
    [1, "count"],
    [0.5, "share"],
    [1, "share"],
    [0.4, "ns"],
  ] as const) {
    for (const salt of [0, 1, 2, 3]) {
      const values = ladder(value, unit, salt);
      expect(new Set(values).size).toBe(4);
      expect(values).toContain(value);
      expect(Math.min(...values)).toBeGreaterThanOrEqual(0);
    }
  }
});

test("a term is linked once, whole, and never inside code", () => {
  const text = "Counter mode needs counters: a counter, a machine and `flush all`.";
  const pieces = findTerms(text);
  expect(pieces.map(({ words }) => words).join("")).toBe(text);
  expect(pieces.filter(({ term }) => term).map(({ words }) => words)).toEqual([
    "Counter mode",
    "counters",
  ]);
});
