import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bundledNames, bundledPath } from "./bundled.ts";
import { openCore } from "./package.ts";
import { offchip } from "./testing/offchip.ts";

const PAPERS = bundledNames().filter((name) => name.startsWith("papers/"));

test.for(PAPERS)("%s: exact claims hold, and misses alone give a cause", (name) => {
  const { status, stdout, stderr } = offchip("reproduce", name, "--json");
  expect(stderr).toBe("");
  const { claims } = JSON.parse(stdout).papers[0];
  expect(claims.length).toBeGreaterThan(0);
  expect(claims.filter((claim) => claim.fault)).toEqual([]);
  expect(status).toBe(0);
});

test("every lesson that a paper names exists", async () => {
  const core = await openCore();
  const named = PAPERS.flatMap(
    (name) => core.parsePaper(readFileSync(bundledPath(name), "utf8")).lessons,
  );
  const exists = (lesson) => bundledNames().includes(`lessons/${lesson}`);
  expect(named.filter((lesson) => !exists(lesson))).toEqual([]);
});
