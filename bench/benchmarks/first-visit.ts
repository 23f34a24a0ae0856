// What a first visit downloads: a real browser opens the site, and the server notes each file.
import { existsSync, readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { SITE } from "../../cli/package.ts";
import { localAddress, serveFolder } from "../../cli/server.ts";
import { launchOptions } from "../../scripts/lib/browser.js";
import type { Benchmark, Measurement } from "../benchmark.ts";

async function filesOfVisit(): Promise<string[]> {
  // Loaded only here, so that it adds nothing to the other cases' memory.
  const { chromium } = await import("@playwright/test");
  const browser = await chromium.launch(launchOptions());
  const server = await serveFolder(SITE, 0);
  const paths = new Set<string>();
  server.on("request", ({ url = "/" }) => paths.add(url === "/" ? "index.html" : url));
  try {
    // An offline copy is fetched in the background, and the visitor does not wait for it.
    const page = await browser.newPage({ serviceWorkers: "block" });
    const core = page.context().waitForEvent("response", (reply) => reply.url().endsWith(".wasm"));
    await page.goto(localAddress((server.address() as AddressInfo).port));
    await core;
    await page.getByRole("button").first().waitFor();
    await page.waitForLoadState("networkidle");
  } finally {
    await browser.close();
    server.close();
  }
  return [...paths].map((path) => join(SITE, path)).filter((path) => existsSync(path));
}

async function measure(): Promise<Measurement> {
  const files = await filesOfVisit();
  const kibOf = (paths: string[]): number =>
    Math.round(paths.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0) / 1024);
  const kinds = [".wasm", ".js", ".woff2"].map((kind) => [
    `${kind} KiB`,
    kibOf(files.filter((path) => extname(path) === kind)),
  ]);
  return { files: files.length, "total KiB": kibOf(files), ...Object.fromEntries(kinds) };
}

export default {
  title: "The first visit's download, each file gzipped",
  cases: { "front page": measure },
} satisfies Benchmark;
