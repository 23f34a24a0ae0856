import { expect, test } from "vitest";
import { core } from "../../client/homework/testing/students.ts";
import { fromStudy, toStudy, withoutVariant } from "./comparison.ts";

const read = (text) => fromStudy(core.parseStudy(text).study, core.catalog());
const three = read(`format = 1
script = "read 0"
[[axis]]
setting = "memory.protection"
values = ["none", "ctr", "bmt"]`);

test.each([0, 1, 2])("the file and the link keep ratios to variant %d", (base) => {
  expect(read(core.printStudy(toStudy({ ...three, base }))).base).toBe(base);
});

test("ratios stay with their variant when another is removed", () => {
  const bases = [0, 1, 2].map((index) => withoutVariant({ ...three, base: 2 }, index).base);
  expect(bases).toEqual([1, 1, 0]);
  expect(withoutVariant({ ...three, base: 1 }, 2).base).toBe(1);
});
