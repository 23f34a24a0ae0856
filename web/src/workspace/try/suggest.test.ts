import { expect, test } from "vitest";
import { core } from "../../client/homework/testing/students.ts";
import { TRY_BUTTONS } from "./buttons.ts";
import { suggestFrom } from "./suggest.ts";
import { formOf } from "./form.ts";

const { commands, targets } = core.catalog();
const linesOf = (script) => core.analyse({ preset: "classroom", script }).lines;
const lineOf = (command, script) =>
  formOf(command, targets, suggestFrom(linesOf(script), command)).line;

test.each([
  ["", "vm create", "vm create vm1"],
  ["vm create vm1", "vm create", "vm create vm2"],
  ["vm create vm1\nvm create vm2\nvm destroy vm1", "vm create", "vm create vm3"],
  ["vm create web\nvm create db\nvm destroy db", "vm destroy", "vm destroy web"],
  ["vm create web", "as", "as web"],
  ["vm create web\nvm create db\nread 0x40", "page share", "page share web 0 db 0x1000"],
  ["capture before memory", "capture", "capture before2 memory"],
  ["capture old memory", "replay", "replay old"],
])("after %j, the form of %s offers %s", (script, name, line) => {
  const command = commands.find((command) => command.name === name);
  expect(lineOf(command, script)).toBe(line);
});

test("More… offers the commands of a power cut, each with a line that is ready to add", () => {
  const offered = commands.filter(TRY_BUTTONS.at(-1).offers);
  expect(offered.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["fill sparse", "crash", "recover", "audit", "metrics reset"]),
  );
  for (const command of offered) expect(lineOf(command, "")).toBe(command.example);
});
