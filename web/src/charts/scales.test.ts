import { expect, test } from "vitest";
import { valueScale } from "./scales.ts";

const SAMPLES = [[], [0], [7], [1, 1], [0, 3e9], [-4, 9], [1e-9, 2e3], [0.98, 1.02], [1000, 1024]];

test.for(["count", "ns", "bytes", "share", "ratio", "joules"])(
  "a scale of %s holds its values, under distinct labels",
  (unit) => {
    for (const values of SAMPLES) {
      for (const log of [false, true]) {
        const { place, ticks } = valueScale(values, unit, { log, count: 5, floor: 0.98 });
        const labels = ticks.map(({ label }) => label);
        expect(new Set(labels).size, `${values} ${labels}`).toBe(Math.max(2, labels.length));
        for (const value of values.filter((value) => !log || value > 0)) {
          expect(Math.abs(place(value) - 0.5), `${values}`).toBeLessThan(0.500001);
        }
      }
    }
  },
);

test("times are counted in the unit that suits them", () => {
  const { ticks, suffix } = valueScale([0, 3.6e6], "ns", { log: false, count: 4 });
  expect([suffix, ...ticks.map(({ label }) => label)]).toEqual([" (ms)", "0", "1", "2", "3", "4"]);
});
