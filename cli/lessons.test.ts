import { expect, test } from "vitest";
import { bundledNames } from "./bundled.ts";
import { offchipJson } from "./testing/offchip.ts";

const lessons = bundledNames().filter((name) => name.startsWith("lessons/"));

test("every lesson is listed, with a title", () => {
  const { scenarios } = offchipJson("list");
  expect(lessons.length).toBeGreaterThan(0);
  const titled = scenarios.filter(({ title }) => title).map(({ name }) => name);
  expect(titled).toEqual(expect.arrayContaining(lessons));
});

test.each(lessons)("%s has expect lines, and meets them", (name) => {
  const { expectations } = offchipJson("run", name);
  expect(expectations.length).toBeGreaterThan(0);
  expect(expectations.filter(({ passed }) => !passed)).toEqual([]);
});
