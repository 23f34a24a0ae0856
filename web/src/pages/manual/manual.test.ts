import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { loadCore } from "../../client/load.ts";
import { addressOf, CHAPTERS, INDEX, sectionsOf, TEXTS } from "./manual.ts";
import { search } from "./search.ts";

const FILES = [...readdirSync("docs").map((name) => `docs/${name}`), ...readdirSync(".")].filter(
  (path) => path.endsWith(".md"),
);

const hasTopic = (topic) => {
  const [page, id] = topic.split("#");
  return sectionsOf(page).some((section) => !id || section.id === id);
};

test.each(FILES)("every link in %s leads to a file, and to a section of it", (file) => {
  const prose = readFileSync(file, "utf8").replace(/```.*?```/gs, "");
  const hrefs = [...prose.matchAll(/\]\(([^)\s]+)\)/g)].map(([, href]) => href);
  const broken = hrefs.filter((href) => {
    if (href.startsWith("http")) return false;
    const [path, id] = href.split("#");
    const target = path ? join(dirname(file), path) : file;
    const page = target.replace(/^.*\/|\.md$/g, "").toLowerCase();
    return !existsSync(target) || (id && !hasTopic(`${page}#${id}`));
  });
  expect(broken).toEqual([]);
});

test("the index lists every page once", () => {
  const listed = CHAPTERS.flatMap(({ pages }) => pages.map(({ name }) => name));
  expect([INDEX, ...listed].sort()).toEqual([...TEXTS.keys()].sort());
});

test("every group of settings and every inspector names a topic that exists", async () => {
  const core = await loadCore(readFileSync("core-wasm/pkg/offchip_core_bg.wasm"));
  const inspectors = readFileSync("core-wasm/src/inspect/mod.rs", "utf8");
  const ofParts = [...inspectors.matchAll(/, "([a-z#-]+)"\),$/gm)].map(([, topic]) => topic);
  expect(ofParts).toEqual(expect.arrayContaining(["timing#dram", "memory#macs"]));
  const topics = [...core.catalog().groups.map(({ manual }) => manual), ...ofParts];
  expect(topics.filter((topic) => !hasTopic(topic))).toEqual([]);
});

test.each([
  ["timing.md#dram", "#/manual/timing/dram"],
  ["#counters", "#/manual/memory/counters"],
  ["../CONTRIBUTING.md", "#/manual/contributing"],
  ["docs/architecture.md", "#/manual/architecture"],
  ["README.md", "#/manual"],
  ["../examples/sweep_channels.py", null],
])("the link %s becomes %s", (href, address) => {
  expect(addressOf(href, "memory")).toBe(address);
});

test("a comment in a block of code is no heading", () => {
  expect(sectionsOf("studies").filter(({ depth }) => depth === 1)).toHaveLength(1);
});

test("a search puts a heading first, and needs every word", () => {
  expect(search("write BUFFER")[0].section).toMatchObject({
    page: "drive",
    id: "the-write-buffer",
  });
  expect(search("write xyzzy")).toEqual([]);
  expect(search("(+[")).toEqual([]);
});

test("a search for MAC finds no machine, and shows the word in its excerpts", () => {
  const found = search("MAC");
  expect(found[0].section).toMatchObject({ page: "memory", id: "macs" });
  const without = found.filter(
    ({ section, excerpt }) => !/\bmacs?\b/i.test(section.title + " " + excerpt),
  );
  expect(without).toEqual([]);
});
