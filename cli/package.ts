// The files of the installed package, or of the checkout.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Core } from "../web/src/client/core.ts";
import { loadCore } from "../web/src/client/load.ts";

function packageAbove(path: string): string {
  const folder = dirname(path);
  if (folder === path) throw new Error("Offchip's package.json is missing");
  return existsSync(join(folder, "package.json")) ? folder : packageAbove(folder);
}

const ROOT = packageAbove(fileURLToPath(import.meta.url));

export const SITE = join(ROOT, "dist/site");
export const CORE_WASM = join(ROOT, "dist/node/core.wasm");
export const STUDY_WORKER = join(ROOT, "dist/node/study-worker.js");
export const GRADE_WORKER = join(ROOT, "dist/node/grade-worker.js");
export const SCENARIOS = join(ROOT, "scenarios");

export function packageVersion(): string {
  const manifest = readFileSync(join(ROOT, "package.json"), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}

/** Starts the simulator: the same wasm that the page runs. */
export function openCore(): Promise<Core> {
  return loadCore(readFileSync(CORE_WASM));
}
