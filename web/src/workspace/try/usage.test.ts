import { expect, test } from "vitest";
import { formOf } from "./usage.ts";

const command = (name, usage, example) => ({ name, usage, example, help: "", group: "" });
const targets = [
  command("data", "data ADDR", "data 0x40"),
  command("node", "node LEVEL ADDR", "node 1 0x40"),
  command("memory", "memory", "memory"),
];
const lineOf = (info, entered = {}) =>
  formOf(info, targets, ({ placeholder }, example) => entered[placeholder] ?? example).line;

const write = command("write", 'write ADDR "text"', 'write 0x40 "a b"');
const tamper = command("tamper", "tamper TARGET [byte N xor MASK]", "tamper data 0x40");

test.each([
  write,
  tamper,
  command("splice", "splice TARGET TARGET", "splice data 0x40 data 0x80"),
  command("capture", "capture NAME TARGET", "capture before memory"),
  command("workload zipf", "workload zipf [skew=X] [count=N]", "workload zipf count=200"),
])("an untouched form writes the example: $example", (info) => {
  expect(lineOf(info)).toBe(info.example);
});

test("a target brings its own blanks, and a filled option is written", () => {
  const entered = { TARGET: "node", LEVEL: "2", N: "3", MASK: "0xff" };
  expect(lineOf(tamper, entered)).toBe("tamper node 2 0x40 byte 3 xor 0xff");
});

test("quotes and backslashes in text are escaped", () => {
  expect(lineOf(write, { '"text"': 'say "hi\\' })).toBe('write 0x40 "say \\"hi\\\\"');
});
