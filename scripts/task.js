// Every npm script: `node scripts/task.js NAME [ARGUMENT]...`. These files are plain JavaScript,
// typed in comments, because they run before anything is installed or compiled.
import { ensurePackages } from "./lib/packages.js";
import { runTool, say, TaskError } from "./lib/process.js";
import { writeTypes } from "./lib/types.js";
import { buildWasm } from "./lib/wasm.js";

/** @type {(profile: import("./lib/wasm.js").Profile) => void} */
const build = (profile) => {
  buildWasm(profile);
  runTool("vite", ["build"]);
};

/** @type {Record<string, (args: string[]) => void | Promise<void>>} */
const TASKS = {
  build: () => build("release"),
  "build:quick": () => build("dev"),
  "wasm:quick": () => buildWasm("dev"),
  types: writeTypes,
  dev: (args) => {
    buildWasm("dev");
    runTool("vite", args, { keepStdout: true });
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
