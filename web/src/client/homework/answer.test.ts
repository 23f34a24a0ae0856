import { expect, test } from "vitest";
import type { Unit } from "../protocol/index.ts";
import { readMeasure } from "./answer.ts";

test.each<[Unit, number, string[]]>([
  ["count", 47, ["47", "47.", "４７", "٤٧", "47 blocks", "47 cache lines.", "47blocks", '"47"']],
  ["count", 47, ["= 47", "about 47", "+47", "47.0", "47,0", "0x2f", "4.7e1", "47 times"]],
  ["count", 1250, ["1,250", "1 250", "1\u202f250 reads", "1'250", "1_250"]],
  ["ns", 1250, ["1250", "1.25 us", "1,25 µs", "1.25 Microseconds", "1,250 NS", "≈1.25us."]],
  ["share", 0.125, ["12.5%", "12,5 %", "12.5 percent", ".125", "0,125", "１２．５％"]],
  ["bytes", 2048, ["2 KiB", "2048 bytes", "2 kilobytes"]],
  ["cubic-cm", 2, ["2 cm³", "2 cm3"]],
])("a %s of %d", (unit, value, spellings) => {
  for (const text of spellings) expect(readMeasure(text, unit), text).toBeCloseTo(value, 9);
});

test.each<[Unit, string[]]>([
  ["count", ["", "many", "47 or 48", "47 48", "40+7", "4²", "47 thousand", "47k", "1.2.3"]],
  ["count", ["47 ns", "47 bytes", "47 KiB of data", "47 and a half", "47-48", "not 47"]],
  ["ns", ["500 cycles", "5 KiB", "5 minutes"]],
])("what is no %s is not read", (unit, spellings) => {
  for (const text of spellings) expect(readMeasure(text, unit), text).toBeNull();
});
