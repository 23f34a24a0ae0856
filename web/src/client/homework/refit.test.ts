import { expect, test } from "vitest";
import { NO_ATTEMPT } from "./attempt.ts";
import { readAssignment } from "./check.ts";
import { handInLink } from "./handin.ts";
import { markLink } from "./mark.ts";
import { fit } from "./refit.ts";
import { bundled, core, fileOf, solvedLink } from "./testing/students.ts";
import { sumOfPoints } from "./variant.ts";

/** Solved by `tamper data 0x40` between the flush and the read. */
function issue(...lines: string[]) {
  const script = ['write 0x40 "a"', ...lines, "expect detected"].join("\n");
  const task = `name = "c"\ntitle = "C"\ntext = "Do."\nallow = ["tamper", "capture"]`;
  return readAssignment(
    core,
    `format = 1\nname = "t"\ntitle = "T"\n[[challenge]]\n${task}\nscript = '''\n${script}'''`,
  );
}

const TAMPER = "tamper data 0x40";
const CAPTURE = "capture old data 0x40";

test.each([
  [["", TAMPER], ["flush all", "...", "read 0x40"], 1],
  [[TAMPER, ""], ["flush all", "...", "read 0x40"], 1],
  [[CAPTURE, TAMPER], [CAPTURE, "flush all", "...", "read 0x40"], 1],
  [[TAMPER], ["...", "flush all", "...", "read 0x40"], 1],
  [[TAMPER], ["flush all", "...", "read 0x40", "..."], 1],
  [[CAPTURE, "tamper data 0x1000"], ["flush all", "...", "read 0x40"], 0],
])("gaps %j in the reissued script %j earn %d", (gaps, lines, points) => {
  const attempts = new Map([["c", { ...NO_ATTEMPT, gaps, set: { "drain.battery": "1 J" } }]]);
  const link = handInLink(core, { name: "t", id: "kim", digest: "old", attempts });
  expect(markLink(core, issue(...lines), "kim", link).tasks).toEqual([{ points }]);
});

test("the lines of a gap that has gone stay where the student can edit them", () => {
  const [task] = issue("flush all", "...", "read 0x40").tasks;
  expect(fit(task, { gaps: ["a", "b", "c"], set: { seed: "1" }, answer: "3" })).toEqual({
    ...NO_ATTEMPT,
    gaps: ["a\nb\nc"],
  });
});

test("a task more or fewer costs no other task its points", () => {
  const whole = bundled("bank");
  const shorter = readAssignment(core, fileOf("bank").replace(/\[\[question\]\][^]*/, ""));
  for (const [done, marked] of [
    [whole, shorter],
    [shorter, whole],
  ]) {
    expect(sumOfPoints(markLink(core, marked, "kim", solvedLink(done, "kim")).tasks)).toBe(8);
  }
});
