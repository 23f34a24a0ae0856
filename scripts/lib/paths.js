import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Compilers live outside the checkout, so that every clone shares them. */
export const TOOL_CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "offchip");

/** @type {(path: string) => string} */
export const fromRoot = (path) => resolve(ROOT, path);
