import { expect, type Page } from "@playwright/test";
import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serveFolder } from "../cli/server.ts";
import { test as base, Workbench } from "./workbench.ts";

interface Host {
  address: string;
  folder: string;
  requests: string[];
  stop: () => void;
}

/** A copy of the site under a sub-path, on a server that a test can switch off. */
const test = base.extend<{ host: Host }>({
  serviceWorkers: "allow",
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const root = mkdtempSync(join(tmpdir(), "offchip-site-"));
    const folder = join(root, "course/offchip");
    cpSync("dist/site", folder, { recursive: true });
    const server = await serveFolder(root, 0);
    const requests: string[] = [];
    server.on("request", ({ url }) => requests.push(url));
    const stop = () => {
      server.close();
      server.closeAllConnections();
    };
    await use({
      address: `http://127.0.0.1:${server.address().port}/course/offchip/`,
      folder,
      requests,
      stop,
    });
    stop();
    rmSync(root, { recursive: true });
  },
});

async function expectStored(bench: Workbench) {
  await bench.button("Present").click();
  await expect(bench.page.getByText("Ready to work offline")).toBeVisible({ timeout: 60_000 });
  await bench.page.keyboard.press("Escape");
}

test("after one visit, everything works with the host gone", async ({ page, bench, host }) => {
  await bench.open(`${host.address}#/workbench`);
  await expectStored(bench);
  const first = (ending: string) => host.requests.findIndex((url) => url.endsWith(ending));
  expect(first("service-worker.js")).toBeGreaterThan(first(".wasm"));
  const assets = readdirSync(join(host.folder, "assets"));
  expect(assets.filter((name) => first(name) < 0)).toEqual([]);
  host.stop();

  // The tab of the first visit, and then a fresh start.
  await bench.openScenario("A trace", "trace sort\nsay Done.", "", "horus");
  await bench.button("Go to the end").click();
  await expect(page.getByText(/Step \S+ of [\d,]{5,}/)).toBeVisible();
  await page.goto("about:blank");
  await page.goto(`${host.address}?view=present#/compare/rollback`);
  await expect(bench.button("Outcomes part at line 7")).toBeVisible();
  await page.goto(`${host.address}#/lessons/horus-vault`);
  await expect(bench.button("Start")).toBeVisible();
  for (const link of await page
    .getByRole("navigation", { name: "Pages" })
    .getByRole("link")
    .all()) {
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
    await expect(page.locator("main:not(.placeholder)")).toBeVisible();
  }
  await page.getByRole("link", { name: "Manual", exact: true }).click();
  await expect(page.getByRole("heading", { name: "The manual" })).toBeVisible();
});

function release(folder: string, name: string) {
  const [index, worker] = [join(folder, "index.html"), join(folder, "service-worker.js")];
  appendFileSync(index, `<meta name="release" content="${name}">`);
  const revised = readFileSync(worker, "utf8").replace(/"revision":"\w+"/g, `"revision":"${name}"`);
  writeFileSync(worker, revised);
}

const releaseOf = (page: Page) =>
  page.evaluate(() => [...document.getElementsByName("release")].at(-1)?.getAttribute("content"));
const checkForUpdate = (page: Page) =>
  page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));

test("an update waits for the lecture, and keeps the work", async ({
  page,
  context,
  bench,
  host,
}) => {
  await bench.open(`${host.address}#/workbench`);
  await expectStored(bench);
  await bench.title.fill("My lecture");
  await bench.choose("Present", "Present full screen");

  release(host.folder, "second");
  const other = new Workbench(await context.newPage());
  await other.open(`${host.address}#/workbench`);
  await checkForUpdate(other.page);
  await other.button("Update").click();
  await expect(other.notices).toContainText("open in another tab");
  await expect(bench.button("Update")).toHaveCount(0);
  expect(await releaseOf(page)).toBeUndefined();
  await other.page.close();

  await page.keyboard.press("Escape");
  const reloaded = page.waitForEvent("load");
  await bench.button("Update").click();
  await reloaded;
  await expect(bench.title).toHaveValue("My lecture");
  expect(await releaseOf(page)).toBe("second");

  // Unasked, the next one comes once the site has been left.
  release(host.folder, "third");
  await checkForUpdate(page);
  await expect(bench.button("Update")).toBeVisible();
  await expect(async () => {
    await page.goto("about:blank");
    await page.goto(`${host.address}#/workbench`);
    expect(await releaseOf(page)).toBe("third");
  }).toPass();
});
