// What a first visit downloads: a real browser opens the site, and the server notes each request.
import { sum } from "d3";
import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { SITE } from "../../cli/package.ts";
import type { Benchmark, Measurement } from "../benchmark.ts";
import { visitSite } from "../site.ts";

type Moment = "first step" | "idle" | "stored";

const KINDS: Record<string, string> = {
  ".wasm": "wasm",
  ".js": "JS",
  ".css": "CSS",
  ".woff2": "fonts",
};

/** Runs in the page: the time at which playback has put its first step on the stage. */
function watchForFirstStep(): void {
  const watcher = new MutationObserver(() => {
    if (!document.querySelector('.stage > svg:not([data-step="0"])')) return;
    document.documentElement.dataset.firstStepAt = String(Date.now());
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
    await page.addInitScript(watchForFirstStep);
    await page.goto(`${address}#/workbench`);
    const firstStepAt = await page
      .locator("[data-first-step-at]")
      .getAttribute("data-first-step-at");
    await page.getByRole("textbox", { name: "Script" }).waitFor();
    // A pause writes the link into the address bar, which is the last thing to need any code.
    await page.getByRole("button", { name: "Pause" }).click();
    await page.waitForURL(/at=/);
    await page.evaluate(async () => void (await document.fonts.ready));
    if (moment === "stored")
      await page.evaluate(async () => void (await navigator.serviceWorker.ready));
    const until = moment === "first step" ? Number(firstStepAt) : Infinity;
    const paths = new Set(requests.filter(({ at }) => at <= until).map(({ path }) => path));
    return [...paths].filter((path) => existsSync(path));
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

const MOMENTS: Moment[] = ["first step", "idle", "stored"];

export default {
  title:
    "The workbench's download in KB of 1,000 bytes: up to its first step, once it is idle, " +
    "and once it is stored for offline use",
  cases: Object.fromEntries(
    MOMENTS.flatMap((moment) => [
      [`${moment}, gzip`, () => measure(moment, (bytes) => gzipSync(bytes))],
      [`${moment}, Brotli`, () => measure(moment, (bytes) => brotliCompressSync(bytes))],
    ]),
  ),
} satisfies Benchmark;
