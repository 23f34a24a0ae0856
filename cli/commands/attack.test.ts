import { expect, test } from "vitest";
import { file, offchip, offchipJson, scenarioText } from "../testing/offchip.ts";

const MACHINE = ["presets/classroom", "--set", "memory.protection=ctr-mac"];

test("a break that was not promised against exits with 0, and its script shows it", () => {
  const { format, goals } = offchipJson("attack", ...MACHINE, "--goal", "stale");
  expect(format).toBe(1);
  expect(goals).toMatchObject([{ goal: "stale", promised: false, found: true, depth: 4 }]);
  const name = file("break.toml", scenarioText(goals[0].script, 'memory.protection = "ctr-mac"'));
  expect(offchipJson("run", name).results.at(-1).outcome).toBe("stale");
});

test("a result of none says what was covered, and never that it is secure", () => {
  const { stdout } = offchip("attack", ...MACHINE, "--depth", "2");
  expect(stdout).toMatch(/stale +none found +not promised/);
  expect(stdout).toMatch(
    /up to 2 moves on line 0x40, without power cuts: \d+ states.\n +Moves: write, read/,
  );
  expect(stdout).not.toMatch(/secure/i);
});

test.each([
  [["--goal", "fame"], /no goal "fame".*pad-reuse/s],
  [["--depth", "0"], /from 1 to 32/],
  [["--depth", "deep"], /--depth cannot be "deep"/],
])("%j is refused", (options, message) => {
  const { status, stderr } = offchip("attack", ...MACHINE, ...options);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("the matrix gives one's own settings a column", () => {
  const { tables } = offchipJson("matrix", "--set", "memory.mac.address=false");
  const [{ columns, rows }] = tables;
  expect(columns[0].choice.label).toBe("Your design");
  expect(rows.find(({ name }) => name.endsWith("splice")).cells[0].verdict).toBe("corrupt");
});
