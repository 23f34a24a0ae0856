import { beforeEach, expect, test, vi } from "vitest";
import { NO_ATTEMPT } from "../../../client/homework/attempt.ts";
import { Locker } from "./locker.ts";

beforeEach(() => {
  const items = new Map<string, string>();
  const localStorage = { getItem: items.get.bind(items), setItem: items.set.bind(items) };
  vi.stubGlobal("window", { localStorage });
});

const work = (answer: string, changed: number) => ({ attempt: { ...NO_ATTEMPT, answer }, changed });

test.each([
  ["fills a blank", work("", 9), work("link", 1), ["link", undefined]],
  ["sets older work aside", work("here", 1), work("link", 2), ["link", "here"]],
  ["leaves newer work alone", work("here", 2), work("link", 1), ["here", undefined]],
  ["is set aside if its age is not known", work("here", 2), work("link", 0), ["here", "link"]],
  ["erases nothing", work("here", 1), work("", 2), ["here", undefined]],
])("a hand-in's work %s", (_, here, link, expected) => {
  const locker = new Locker("own");
  locker.write("task", here);
  locker.merge("task", link);
  const { attempt, other } = locker.read("task")!;
  expect([attempt.answer, other?.answer]).toEqual(expected);
});

test("typing on in a hand-in's copy keeps what its first change set aside", () => {
  const locker = new Locker("own");
  locker.write("task", work("here", 2));
  locker.merge("task", work("12", 3), work("1", 1).attempt);
  locker.merge("task", work("123", 4), work("12", 3).attempt);
  expect(locker.read("task")).toEqual({ ...work("123", 4), other: work("here", 2).attempt });
});
