import { expect, test } from "vitest";
import { formatLink, parseLink, positionIn } from "./link.ts";
import { InputError } from "./problem.ts";

const link = {
  page: "lessons/rollback",
  packed: "abcDEF123-_xyz",
  at: { line: 7, offset: 120 },
  selection: { part: "counter-cache", index: 13 },
  digest: "0123abcd",
  params: { embed: "1", note: "a&b=c #d+é" },
};

test("a link keeps all its parts, with or without the site's address", () => {
  expect(parseLink(formatLink(link))).toEqual(link);
  const address = formatLink(link, "https://example.org/course/?term=2#/old");
  expect(address).toMatch(/^https:\/\/example\.org\/course\/\?term=2#\/lessons\/rollback\?/);
  expect(parseLink(address)).toEqual(link);
});

test.each([
  ["at=7", { line: 7, offset: 0 }],
  ["at=7.10", { line: 7, offset: 10 }],
  ["at=7.end", { line: 7, offset: "end" }],
  ["at=end", "end"],
  ["step=12", { step: 12 }],
  ["at=7&step=12", { step: 12 }],
  ["sel=root", { step: 0 }],
])("%s says where to open", (query, position) => {
  const parsed = parseLink(`#/w?${query}`);
  expect(positionIn(parsed)).toEqual(position);
  expect(formatLink(parsed)).toBe(`#/w?${query}`);
});

test.each(["", "x", "-1", "7.2.1", "7.x"])("the place %j is refused", (at) => {
  expect(() => parseLink(`#/w?at=${at}`)).toThrow(/link's place/);
});

test("a cut anywhere in the query is reported", () => {
  const whole = formatLink(link);
  for (let end = whole.indexOf("?") + 1; end < whole.length; end++) {
    expect(() => parseLink(whole.slice(0, end)), whole.slice(0, end)).toThrow(/cut short/);
  }
});

test("punctuation that a sentence adds is dropped", () => {
  expect(parseLink(`${formatLink(link)}).`)).toEqual(link);
});

test("links written by hand need no length and no order", () => {
  expect(parseLink("#/workbench?s=abc&step=0&sel=root")).toEqual({
    page: "workbench",
    packed: "abc",
    step: 0,
    selection: { part: "root", index: null },
    params: {},
  });
});

test.each(["", "#", "#/", "https://example.org/?a=1"])(
  "%j is the site's own address",
  (address) => {
    expect(parseLink(address)).toEqual({ page: "", params: {} });
  },
);

test.each(["#/w?step=-1", "#/w?step=1e3", "#/w?step=", "#/w?sel=llc:x", "#/%E0", "#/\ud800"])(
  "%j is refused",
  (address) => expect(() => parseLink(address)).toThrow(InputError),
);
