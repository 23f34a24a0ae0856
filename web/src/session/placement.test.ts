import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadCore } from "../client/load.ts";
import { stepAt } from "../client/position.ts";
import { advanceToStop, runScenario } from "../client/run.ts";
import { cutPower } from "../workspace/try/power.ts";
import { followHint, placeLines } from "./placement.ts";

const core = await loadCore(readFileSync("core-wasm/pkg/offchip_core_bg.wasm"));
const FLIP = "tamper data 0x40";
const SAVED = 'write 0x40 "balance=100"\nflush all\n';
const scenarioOf = (script, set = {}) => ({
  preset: "classroom",
  script,
  set: { fidelity: "real", ...set },
});
const outcomes = (script, set?) =>
  runScenario(core, scenarioOf(script, set)).results.map(({ outcome }) => outcome);

function screen(script, at, set?) {
  const simulation = core.load(scenarioOf(script, set), { seekable: true });
  const progress = advanceToStop(simulation);
  const overview = simulation.overview();
  const frame = simulation.frame(stepAt(at, { progress, overview }), null, true);
  const parsed = core.analyse(scenarioOf(script, set)).lines;
  const extent = { starts: overview.lines, parsed, end: progress.steps - 1 };
  return {
    frame,
    run: { scenario: scenarioOf(script, set), lines: parsed, overview, progress },
    place: (lines) => placeLines(script, frame, extent, lines).script,
  };
}

test("a read meets a flip that is made at any of its steps", () => {
  for (const offset of [0, 1, 2, 5, "end"])
    expect(outcomes(screen(`${SAVED}read 0x40\n`, { line: 3, offset }).place(FLIP))).toEqual([
      "detected",
    ]);
});

test("lines made at a line's end come after its checks, and at the run's end come last", () => {
  const script = `${SAVED}read 0x40\nexpect ok\nread 0x80\n`;
  expect(screen(script, { line: 3, offset: "end" }).place("flush all")).toContain(
    "expect ok\nflush all\nread 0x80",
  );
  expect(screen(script, "end").place(FLIP)).toBe(`${script}${FLIP}\n`);
});

test("a vault that is flipped while the power is off is flipped before recovery", () => {
  const set = { "drain.scheme": "horus-slm" };
  const { place } = screen('write 0x40 "x"\ncrash\nrecover\n', { line: 2, offset: "end" }, set);
  expect(outcomes(place("tamper vault 0"), set)).toEqual(["detected"]);
});

test("an attack lands inside a long command", () => {
  const script = `${SAVED}write 0x80 "b"\nwrite 0xc0 "c"\nflush all\naudit\n`;
  const screens = [...Array(40).keys()].map((offset) => screen(script, { line: 6, offset }));
  const { place } = screens.find(({ frame }) =>
    frame.events.at(-1).caption.includes("reads line 0x80"),
  );
  expect(place("tamper data 0xc0")).toMatch(/after \d+ ns tamper data 0xc0\naudit/);
  expect(outcomes(place("tamper data 0xc0"))).toEqual(["detected"]);
  // Line 0x40 has been read by then.
  expect(outcomes(place(FLIP))).toEqual(["ok"]);
});

test("a flip behind a cached line is explained, and the offer gives it its effect", () => {
  const script = `${SAVED}read 0x40\n${FLIP}\n`;
  const { hint } = screen(script, { line: 4, offset: "end" }).frame;
  expect(hint.text).toContain("last-level cache");
  expect(outcomes(`${script}read 0x40`)).toEqual(["ok", "ok"]);
  expect(outcomes(followHint(script, 4, hint).script)).toEqual(["ok", "detected"]);
});

test("a cut between two lines comes before the next", () => {
  const script = `${SAVED}say Now.\nread 0x40\n`;
  const { frame, run } = screen(script, { line: 2, offset: "end" });
  const cut = cutPower(run, frame);
  expect(outcomes(cut.script)).toEqual([]);
  expect(screen(cut.script, { line: 4, offset: 0 }).frame.stage.power.phase).toBe("off");
});

test("a cut at any step of an attack comes after it, and one at the last line's end comes too", () => {
  for (const [last, offset] of [
    [FLIP, 0],
    [FLIP, "end"],
    ["read 0x40", "end"],
  ]) {
    const { frame, run } = screen(`${SAVED}${last}\n`, { line: 3, offset });
    const { script } = cutPower(run, frame);
    expect(script).toContain(`${last}\nafter 0 ns crash`);
    expect(runScenario(core, scenarioOf(script)).metrics["drain.time_ns"]).toBeDefined();
  }
});

test("a second cut moves the first, and leaves one beyond a recovery", () => {
  const later = "recover\nafter 9 ns crash\nread 0\n";
  for (const [script, line] of [
    [`after 900 us crash\n${SAVED}${later}`, 3],
    [`${SAVED}after 5 ns crash\nread 0x40\n${later}`, 1],
  ]) {
    const { frame, run } = screen(script, { line, offset: 1 });
    const cut = cutPower(run, frame);
    expect(cut.script.match(/crash/g)).toHaveLength(2);
    expect(cut.script.endsWith(later)).toBe(true);
    expect(cut.script.split("\n")[cut.at.line - 2]).toMatch(/^after \d+ ns crash$/);
  }
});
