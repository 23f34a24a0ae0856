// What a first visit downloads: a real browser opens the site, and the server notes each request.
import { sum } from "d3";
import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { SITE } from "../../cli/package.ts";
import type { Benchmark, Measurement } from "../benchmark.ts";
import { visitSite } from "../site.ts";

type Moment = "home page" | "first step" | "idle" | "stored";

const KINDS: Record<string, string> = {
  ".wasm": "wasm",
  ".js": "JS",
  ".css": "CSS",
  ".woff2": "fonts",
};

const FIRST_STEP = '.stage > svg:not([data-step="0"])';

/** Runs in the page, and notes the time at which something first matches. */
function watchFor(selector: string): void {
  const watcher = new MutationObserver(() => {
    if (!document.querySelector(selector)) return;
    document.documentElement.dataset.seenAt = String(Date.now());
    watcher.disconnect();
  });
  watcher.observe(document, { subtree: true, childList: true, attributes: true });
}

/** Every file that was asked for by then, whether or not it had arrived. */
function filesUntil(moment: Moment): Promise<string[]> {
  return visitSite(moment === "stored" ? "allow" : "block", async ({ page, server, address }) => {
    const requests: { path: string; at: number }[] = [];
    server.on("request", ({ url = "/" }) => {
      const { pathname } = new URL(url, address);
      requests.push({
        path: join(SITE, pathname === "/" ? "index.html" : pathname),
        at: Date.now(),
      });
    });
    const filesBy = (until: number): string[] => {
      const paths = new Set(requests.filter(({ at }) => at <= until).map(({ path }) => path));
      return [...paths].filter((path) => existsSync(path));
    };
    const isHome = moment === "home page";
    await page.addInitScript(watchFor, isHome ? "main.home" : FIRST_STEP);
    await page.goto(isHome ? address : `${address}#/workbench`);
    const seenAt = await page.locator("[data-seen-at]").getAttribute("data-seen-at");
    if (isHome || moment === "first step") return filesBy(Number(seenAt));
    await page.getByRole("textbox", { name: "Script" }).waitFor();
    // A pause writes the link into the address bar, which is the last thing to need any code.
    await page.getByRole("button", { name: "Pause" }).click();
    await page.waitForURL(/at=/);
    await page.evaluate(async () => void (await document.fonts.ready));
    if (moment === "stored")
      await page.evaluate(async () => void (await navigator.serviceWorker.ready));
    return filesBy(Infinity);
  });
}

async function measure(moment: Moment, compress: (bytes: Buffer) => Buffer): Promise<Measurement> {
  const files = (await filesUntil(moment)).map((path) => {
    const bytes = readFileSync(path);
    const size = Math.min(bytes.length, compress(bytes).length);
    return { kind: KINDS[extname(path)] ?? "other", size };
  });
  const kilobytes = (isCounted: (kind: string) => boolean): number =>
    Math.round(sum(files, ({ kind, size }) => (isCounted(kind) ? size : 0)) / 1000);
  const kinds = [...Object.values(KINDS), "other"].map((name) => [
    `${name} KB`,
    kilobytes((kind) => kind === name),
  ]);
  return { files: files.length, "total KB": kilobytes(() => true), ...Object.fromEntries(kinds) };
}

const MOMENTS: Moment[] = ["home page", "first step", "idle", "stored"];

export default {
  title:
    "The download in KB of 1,000 bytes: until the home page is drawn; and the workbench's up to " +
    "its first step, once it is idle, and once it is stored for offline use",
  cases: Object.fromEntries(
    MOMENTS.flatMap((moment) => [
      [`${moment}, gzip`, () => measure(moment, (bytes) => gzipSync(bytes))],
      [`${moment}, Brotli`, () => measure(moment, (bytes) => brotliCompressSync(bytes))],
    ]),
  ),
} satisfies Benchmark;
