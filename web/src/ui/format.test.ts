import { expect, test } from "vitest";
import { formatValue } from "./format.ts";

test.each([
  [0, "ns", "0 ns"],
  [3420, "ns", "3.42 µs"],
  [999.7, "ns", "1 µs"],
  [7.2e12, "ns", "7,200 s"],
  [295936, "count", "295,936"],
  [16 * 2 ** 20, "bytes", "16 MiB"],
  [1000, "bytes", "1,000 B"],
  [0.9876, "share", "98.8%"],
  [0.99962, "share", "99.962%"],
  [1.0034, "ratio", "1.0034"],
  [0.99966, "ratio", "0.99966"],
  [1.000012, "ratio", "1.000012"],
  [1 + 1e-13, "ratio", "1"],
  [1.234, "ratio", "1.23"],
  [1234.5, "ratio", "1,235"],
  [0.0125, "joules", "12.5 mJ"],
  [2.5e6, "per-second", "2.5M/s"],
])("%d in %s reads %s", (value, unit, text) => {
  expect(formatValue(value, unit)).toBe(text);
});
