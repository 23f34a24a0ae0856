// The Chromium that browser tests drive.
import { existsSync } from "node:fs";
import { findOnPath, run, runTool, say, TaskError } from "./process.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/**
 * The browser in OFFCHIP_CHROMIUM or on PATH. Undefined leaves Playwright to use its own.
 * @type {() => string | undefined}
 */
const findBrowser = () => {
  const chosen = process.env.OFFCHIP_CHROMIUM;
  if (chosen && !existsSync(chosen)) {
    throw new TaskError(`OFFCHIP_CHROMIUM names ${chosen}, which does not exist`);
  }
  return chosen || NAMES.map(findOnPath).find(Boolean);
};

/** @type {() => { executablePath: string | undefined, args: string[] }} */
export const launchOptions = () => ({
  executablePath: findBrowser(),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
  ],
});

/** @type {() => void} */
export const ensureBrowser = () => {
  if (findBrowser()) return;
  say("installing Chromium for the browser tests");
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    const env = { DEBIAN_FRONTEND: "noninteractive" };
    run("apt-get", ["update", "-qq"], { env });
    run("apt-get", ["install", "-y", "-qq", "chromium"], { env });
  } else {
    runTool("playwright", ["install", "chromium"]);
  }
};
