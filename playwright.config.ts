// Browser tests run against the built site, so build first.
import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/lib/browser.js";

const port = Number(process.env.OFFCHIP_TEST_PORT ?? 4179);
const baseURL = `http://127.0.0.1:${port}/`;

export default defineConfig({
  testDir: "e2e",
  // A test mostly waits on one thread or another, so two at once fill the gaps.
  workers: 2,
  fullyParallel: true,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    baseURL,
    viewport: { width: 1280, height: 720 },
    // Only offline.spec.ts lets the site store itself.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: launchOptions(),
  },
  webServer: { command: `node dist/node/offchip.js serve --port ${port}`, url: baseURL },
});
