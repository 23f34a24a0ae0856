// Running other programs. Their output goes to standard error, because npm runs the build inside
// `npm pack --json`, whose standard output must stay JSON.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fromRoot, ROOT } from "./paths.js";

/** A failure that its message explains, shown without a stack trace. */
export class TaskError extends Error {}

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv, keepStdout?: boolean }} RunOptions */

/** @type {(message: string) => void} */
export const say = (message) => console.error(`offchip: ${message}`);

/** @type {(command: string, args: string[], options?: RunOptions) => void} */
export const run = (command, args, { cwd = ROOT, env = {}, keepStdout = false } = {}) => {
  const { status, signal, error } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["inherit", keepStdout ? 1 : 2, 2],
  });
  if (status === 0) return;
  const reason = error?.message ?? signal ?? `exit status ${status}`;
  throw new TaskError(`"${[command, ...args].join(" ")}" failed (${reason})`);
};

/**
 * What a program prints, or null if it is missing or fails.
 * @type {(command: string, args: string[]) => string | null}
 */
export const outputOf = (command, args) => {
  const { status, stdout } = spawnSync(command, args, { cwd: ROOT, encoding: "utf8" });
  return status === 0 ? stdout.trim() : null;
};

const NODE_TOOLS = {
  eslint: "eslint/bin/eslint.js",
  playwright: "@playwright/test/cli.js",
  prettier: "prettier/bin/prettier.cjs",
  tsc: "typescript/bin/tsc",
  vite: "vite/bin/vite.js",
  vitest: "vitest/vitest.mjs",
  "wasm-opt": "binaryen/bin/wasm-opt",
};

/**
 * Starts the tool's own script, since the shims in `.bin` need a shell on Windows.
 * @type {(name: keyof typeof NODE_TOOLS, args: string[], options?: RunOptions) => void}
 */
export const runTool = (name, args, options) =>
  run(process.execPath, [fromRoot(`node_modules/${NODE_TOOLS[name]}`), ...args], options);

/** @type {(name: string) => string | undefined} */
export const findOnPath = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, process.platform === "win32" ? `${name}.exe` : name))
    .find((path) => existsSync(path));
