// The built site in a real browser, for the benchmarks of the page.
import type { Browser, Page } from "@playwright/test";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { SITE } from "../cli/package.ts";
import { localAddress, serveFolder } from "../cli/server.ts";
import { launchOptions } from "../scripts/lib/browser.js";

export interface Visit {
  browser: Browser;
  page: Page;
  server: Server;
  address: string;
}

const PATIENCE_MS = 300_000;

export async function visitSite<Result>(
  serviceWorkers: "allow" | "block",
  act: (visit: Visit) => Promise<Result>,
): Promise<Result> {
  // Loaded only here, so that it adds nothing to the other cases' memory.
  const { chromium } = await import("@playwright/test");
  const browser = await chromium.launch(launchOptions());
  const server = await serveFolder(SITE, 0);
  try {
    const page = await browser.newPage({ serviceWorkers, viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(PATIENCE_MS);
    const address = localAddress((server.address() as AddressInfo).port);
    return await act({ browser, page, server, address });
  } finally {
    await browser.close();
    server.close();
  }
}
