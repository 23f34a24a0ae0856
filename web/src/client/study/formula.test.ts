import { expect, test } from "vitest";
import { parseFormula } from "./formula.ts";

test.each(["-", "–", "−"])("%s between spaces is a minus", (minus) => {
  const declared = [{ key: "reads", unit: "count" }];
  expect(parseFormula(`reads ${minus} 2 * 3`, declared).evaluate({ reads: 10 })).toBe(4);
});
