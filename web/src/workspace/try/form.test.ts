import { expect, test } from "vitest";
import { core } from "../../client/homework/testing/students.ts";
import { formOf } from "./form.ts";

const { commands, targets } = core.catalog();
const named = (name) => commands.find((command) => command.name === name);
const lineOf = (command, entered = {}) =>
  formOf(command, targets, ({ label }, example) => entered[label] ?? example).line;

test("an untouched form writes the example", () => {
  const hasForm = ({ group, name }) => group !== "Narration" && name !== "expect";
  for (const command of [...commands.filter(hasForm), ...targets])
    expect(lineOf(command).split(" ").sort()).toEqual(command.example.split(" ").sort());
});

test("a target brings its own blanks, and a filled option is written", () => {
  const entered = { Target: "node", Level: "2", Byte: "3", Xor: "0xff" };
  expect(lineOf(named("tamper"), entered)).toBe("tamper node 2 0x40 byte 3 xor 0xff");
});

test("quotes and backslashes in text are escaped", () => {
  expect(lineOf(named("write"), { Text: 'say "hi\\' })).toBe('write 0x40 "say \\"hi\\\\"');
});

test("the core gives a script's lines with their arguments", () => {
  const script =
    'WRITE 0x40 "a # b" # note\n\nhurry\nafter 5 ns tamper data 0x40\nsplice data 0 mac 64';
  const { lines } = core.analyse({ preset: "classroom", script });
  expect(lines).toMatchObject([
    { line: 1, command: "write", arguments: ["0x40", "a # b"] },
    { line: 3, command: "hurry" },
    { line: 4, command: "after", timed: "tamper", arguments: ["5 ns", ""] },
    { line: 5, command: "splice", arguments: ["data 0", "mac 64"] },
  ]);
});
