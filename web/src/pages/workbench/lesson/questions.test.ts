import { expect, test } from "vitest";
import { core } from "../../../client/homework/testing/students.ts";
import { advanceToStop } from "../../../client/run.ts";
import { firstUnanswered, suggestQuestion } from "./questions.ts";

function ran(...lines) {
  const scenario = { title: "", preset: "classroom", seed: "1", set: {}, script: lines.join("\n") };
  const simulation = core.load(scenario, { seekable: true });
  const progress = advanceToStop(simulation);
  const run = { scenario, progress, report: simulation.report(), overview: simulation.overview() };
  return [run, (step) => Promise.resolve(simulation.frame(step, null).metrics)];
}

test.each([
  [['ask "?"', "flush all", "read 0"], undefined],
  [['ask "?" added time_ns', "flush all"], undefined],
  [['ask "?"', "flush all", "say Then.", "read 0"], 1],
  [["read 0", 'ask "?" time_ns', "say Then.", "read 0"], 2],
  [['ask "?"', "read 0", 'ask "?"'], 3],
  [['ask "?" drain.time_ns', "read 0", "say Then.", "crash"], 1],
])("in %j the question with no choices is at line %s", async (lines, line) => {
  expect((await firstUnanswered(...ran(...lines)))?.line).toBe(line);
});

test.each([
  [["say One.", "flush all", "say Two.", "read 0", "read 64"], 1, { place: 4, metric: "" }],
  [["read 0", "flush all"], 2, { place: 1, metric: "" }],
  [['ask "?"', "read 0", "read 64"], 1, { place: 3, metric: "" }],
  [['write 0 "a"', 'ask "?"', "flush all", "read 0"], 3, { place: 1, metric: "time_ns" }],
  [["say Nothing runs."], 1, null],
])("in %j a new question near line %d is %j", (lines, near, question) => {
  expect(suggestQuestion(ran(...lines)[0], near)).toEqual(question);
});
