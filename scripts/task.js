// Every npm script: `node scripts/task.js NAME [ARGUMENT]...`. These files are plain JavaScript,
// typed in comments, because they run before anything is installed or compiled.
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { buildBench, buildCommand, buildDeclarations, buildSite, COMMAND } from "./lib/build.js";
import { runChecks } from "./lib/checks.js";
import { fuzz } from "./lib/fuzz.js";
import { ensurePackages } from "./lib/packages.js";
import { fromRoot, ROOT } from "./lib/paths.js";
import { run, runTool, say, TaskError } from "./lib/process.js";
import { writeReference } from "./lib/reference.js";
import { cargo, FORMAT } from "./lib/rust.js";
import { writeTypes } from "./lib/types.js";
import { buildWasm, lastProfile } from "./lib/wasm.js";

/** @type {(profile: import("./lib/wasm.js").Profile) => void} */
const build = (profile) => {
  buildWasm(profile);
  buildCommand();
  buildDeclarations();
  buildSite();
};

/**
 * Runs the command in this process, so that signals, pipes and the exit status are its own.
 * @type {(args: string[], profile: import("./lib/wasm.js").Profile) => Promise<void>}
 */
const offchip = async (args, profile) => {
  buildWasm(profile);
  buildCommand();
  if (args[0] === "serve") buildSite();
  if (profile === "dev" && process.stderr.isTTY) {
    say('this is the slower development core; "npm run build" makes the fast one');
  }
  // npm moves to the checkout's root, but the user's paths are relative to where they typed.
  if (process.env.npm_package_json === fromRoot("package.json")) {
    process.chdir(process.env.INIT_CWD ?? ".");
  }
  process.argv = [process.execPath, COMMAND, ...args];
  await import(pathToFileURL(COMMAND).href);
};

/**
 * npm runs `prepare` to pack or to install from git, which need the build, and also after a plain
 * `npm install` in the checkout, which should not wait for it.
 * @type {() => boolean}
 */
const isInstallInCheckout = () => {
  const { npm_command: command = "", npm_config_global: global, INIT_CWD = ROOT } = process.env;
  const inside = `${fromRoot(INIT_CWD)}${sep}`.startsWith(ROOT);
  return ["install", "ci"].includes(command) && global !== "true" && inside;
};

/** @type {Record<string, (args: string[]) => void | Promise<void>>} */
const TASKS = {
  start: (args) => offchip(["serve", ...args], "release"),
  offchip: (args) => offchip(args, lastProfile()),
  test: (names) => runChecks(names, () => build("release")),
  "test:quick": (names) => runChecks(names, () => build("dev")),
  build: () => build("release"),
  "build:quick": () => build("dev"),
  "wasm:quick": () => buildWasm("dev"),
  prepare: () => (isInstallInCheckout() ? undefined : build("release")),
  types: writeTypes,
  dev: (args) => {
    buildWasm("dev");
    runTool("vite", args, { keepStdout: true });
  },
  docs: () => {
    buildWasm(lastProfile());
    buildCommand();
    return writeReference();
  },
  snapshots: () => {
    buildWasm(lastProfile());
    buildCommand();
    runTool("vitest", ["run", "frozen", "--update"], { keepStdout: true });
  },
  format: () => {
    cargo(FORMAT);
    runTool("prettier", ["--write", "--log-level=warn", "."]);
  },
  fuzz,
  bench: (args) => {
    build("release");
    run(process.execPath, [buildBench(), ...args], { keepStdout: true });
  },
};

const [name = "", ...args] = process.argv.slice(2);
try {
  const task = TASKS[name];
  if (!task) throw new TaskError(`no task "${name}"; there are ${Object.keys(TASKS).join(", ")}`);
  ensurePackages();
  await task(args);
} catch (error) {
  if (!(error instanceof TaskError)) throw error;
  say(error.message);
  process.exitCode = 1;
}
