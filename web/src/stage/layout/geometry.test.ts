import { expect, test } from "vitest";
import { arrange, bestColumns, gridCell, rect } from "./geometry.ts";
import { connect, crosses, simplify } from "./wires.ts";

const widths = (length: number, shares: { min?: number; grow?: number }[]) =>
  arrange(rect(0, 0, length, 10), "across", 10, shares, (share) => share).map(
    ([, box]) => box.width,
  );

test("spare room goes to those that grow, in proportion", () => {
  expect(widths(200, [{ min: 40 }, { min: 20, grow: 1 }, { grow: 2 }])).toEqual([40, 60, 80]);
});

test("minimums that do not fit shrink together", () => {
  expect(widths(100, [{ min: 120 }, { min: 60, grow: 1 }])).toEqual([60, 30]);
});

test("a grid fills its box to the far corner", () => {
  const last = gridCell(rect(0, 0, 83, 41), { count: 8, columns: 4, gap: 1 }, 7);
  expect(last).toEqual(rect(63, 21, 20, 20));
});

test("a grid takes the shape of its box", () => {
  const square = { width: 1, height: 1 };
  expect(bestColumns({ width: 160, height: 40 }, 64, square)).toBe(16);
  expect(bestColumns({ width: 40, height: 160 }, 64, square)).toBe(4);
});

test("a way that doubles back is cut short", () => {
  const point = (x: number, y: number) => ({ x, y });
  const way = [point(0, 5), point(0, 0), point(90, 0), point(30, 0), point(30, 5)];
  expect(simplify(way)).toEqual([point(0, 5), point(0, 0), point(30, 0), point(30, 5)]);
});

test.each([
  ["below", rect(0, 100, 50, 20), rect(0, 50, 50, 20)],
  ["beside", rect(200, 0, 50, 20), rect(100, 0, 50, 20)],
])("a wire to a box %s goes round one in between", (_, far, between) => {
  const ends = [{ box: rect(0, 0, 50, 20) }, { box: far }] as const;
  expect(crosses(connect(...ends, { boxes: [], clearance: 4 }), between)).toBe(true);
  expect(crosses(connect(...ends, { boxes: [between], clearance: 4 }), between)).toBe(false);
});
