import { beforeEach, expect, test, vi } from "vitest";
import { readFrozen } from "../../../frozen/testing/folder.ts";
import { holdsScenario, kindOf, nameOf } from "./entry.ts";

function storage(room = Infinity) {
  const items = new Map<string, string>();
  return {
    items,
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index] ?? null,
    getItem: (key) => items.get(key) ?? null,
    removeItem: (key) => items.delete(key),
    setItem(key, value) {
      if ([...new Map(items).set(key, value).values()].join("").length > room) throw new Error();
      items.set(key, value);
    },
  };
}

let localStorage = storage();

/** A page load, which in a new tab starts with that tab's storage empty. */
async function load(sessionStorage = storage()) {
  vi.resetModules();
  vi.stubGlobal("window", { localStorage, sessionStorage });
  const modules = { ...(await import("./store.ts")), ...(await import("./saving.ts")) };
  const names = () => modules.savedWork().map(nameOf);
  return { ...modules, ...(await import("./undo.ts")), names, sessionStorage };
}

const work = (title, script = "read 0\n") => ({
  scenario: { title, preset: "classroom", seed: "1", script, set: {} },
});

beforeEach(() => {
  localStorage = storage();
  let now = 1e12;
  vi.spyOn(Date, "now").mockImplementation(() => ++now);
});

test("named work stays, and an example's tweaks share one entry", async () => {
  const tab = await load();
  for (let n = 0; n < 40; n++) {
    tab.saveWork(tab.fromExample(work("Example")).id, work(`Mine ${n}`));
    tab.saveWork(tab.fromExample(work("Example")).id, work("Example", `read ${n}\n`));
  }
  expect(tab.names()).toEqual([
    "Example",
    ...Array.from({ length: 40 }, (_, n) => `Mine ${39 - n}`),
  ]);
  expect(tab.savedWork()[0]!.content).toEqual(work("Example", "read 39\n"));
});

test("a tweak is kept for good once it grows or is renamed", async () => {
  const tab = await load();
  const [grown, renamed, last] = [1, 2, 3].map(() => tab.fromExample(work("Example")).id);
  tab.saveWork(grown!, work("Example", "read 1\n"));
  tab.saveWork(grown!, work("Example", "a\nb\nc\nd\ne\nf\n"));
  tab.saveWork(renamed!, work("Example", "read 2\n"));
  tab.renameEntry(renamed!, "Keep");
  tab.saveWork(renamed!, work("Example", "read 3\n"));
  tab.saveWork(last!, work("Example", "read 4\n"));
  expect(tab.names()).toEqual(["Example", "Keep", "Example"]);
  expect(tab.resume(tab.savedWork()[1]!)).toMatchObject(work("Keep", "read 3\n"));
});

test("two tabs that edit one entry keep both versions, and a reload makes no third", async () => {
  const one = await load();
  one.saveWork("a", work("Start"));
  const two = await load();
  const { id } = two.resume(two.savedWork()[0]!);
  one.saveWork("a", work("One"));
  two.saveWork(id, work("Two"));
  (await load(two.sessionStorage)).saveWork(id, work("Two again"));
  expect(one.names()).toEqual(["Two again", "One"]);
  two.removeEntry("a");
  one.saveWork("a", work("One again"));
  expect(one.names()).toEqual(["One again", "Two again"]);
});

test("a full store refuses new work and evicts nothing", async () => {
  localStorage = storage(400);
  const tab = await load();
  expect(tab.saveWork("a", work("First"))).toBe(true);
  expect(tab.saveWork("b", work("Second", "#".repeat(300)))).toBe(false);
  expect(tab.names()).toEqual(["First"]);
});

const OLD = JSON.parse(readFrozen("browser/local-storage.json"));
const restore = (old) =>
  Object.keys(old).forEach((key) => localStorage.setItem(key, JSON.stringify(old[key])));

test("what 0.1.0 stored is migrated whole, and once", async () => {
  const [{ scenario, savedAt }] = OLD["offchip.recent"];
  const [{ study }] = OLD["offchip.studies"];
  const typed = { id: "typed", study, text: "# mine\nformat = oops" };
  const old = { ...OLD, "offchip.studies": [typed, null, ...OLD["offchip.studies"]] };
  // A tab that still runs 0.1.0 writes its keys again.
  for (let visit = 0; visit < 2; visit++) {
    restore(old);
    const entries = (await load()).savedWork();
    expect(entries.map(({ content }) => content)).toEqual([
      { scenario },
      { study, text: typed.text, ahead: "text" },
      { assignment: "# My own assignment\nformat = 1\n" },
      { study },
    ]);
    expect(entries[0]!.savedAt).toBe(savedAt);
  }
  for (const key of ["homework.id", "homework.1wwxaw51i127v.corrupt", "lessons.finished", "theme"])
    expect(JSON.parse(localStorage.getItem(`offchip.${key}`)!)).toEqual(OLD[`offchip.${key}`]);

  const tab = await load();
  tab.saveWork(OLD["offchip.recent"][0].id, work("Edited in the tab that had it open"));
  tab.removeEntry("typed");
  expect((await load()).savedWork()).toHaveLength(3);
});

test("a migration with no room leaves the old data as it was", async () => {
  const recent = ["a", "b"].map((id) => ({ id, ...work(id), savedAt: 1 }));
  localStorage = storage(JSON.stringify(recent).length);
  restore({ "offchip.recent": recent });
  (await load()).savedWork();
  expect([...localStorage.items]).toEqual([["offchip.recent", JSON.stringify(recent)]]);
});

test("kinds and titles are told without the core", async () => {
  const tab = await load();
  tab.saveWork("a", {
    assignment: 'format = 1\ntitle = "The \\"bank\\"" # x\n[[question]]\ntitle = "Q"',
  });
  tab.saveWork("b", work("", "say Hello\n"));
  tab.saveWork("c", work("Plain", "# say nothing\n"));
  localStorage.setItem("offchip.saved.damaged", "{");
  expect(tab.savedWork().map((entry) => [kindOf(entry.content), nameOf(entry)])).toEqual([
    ["scenario", "Plain"],
    ["lesson", "Untitled lesson"],
    ["assignment", 'The "bank"'],
  ]);
});

test("undo keeps the nearest steps that fit, for the work that it belongs to", async () => {
  const tab = await load();
  const past = ["far", "near", "last"].map((title) => work(title, "#".repeat(100_000)));
  tab.keepUndo("page", "a", { past, future: [work("next")] });
  const { keptUndo } = await load(tab.sessionStorage);
  expect(keptUndo("page", "a", holdsScenario)).toEqual({
    past: past.slice(1),
    future: [work("next")],
  });
  expect(keptUndo("page", "b", holdsScenario)).toEqual({ past: [], future: [] });
});
