// `npm test`. Every check runs even after one fails, so that one run shows all that is wrong.
import { ensureBrowser } from "./browser.js";
import { checkLayers } from "./layers.js";
import { runTool, say, TaskError } from "./process.js";
import { checkPython } from "./python.js";
import { checkReference } from "./reference.js";
import { cargo, FORMAT } from "./rust.js";
import { cargoTest, checkTypes } from "./types.js";

const REPORT = { keepStdout: true };

/** @type {Record<string, () => void | Promise<void>>} */
const CHECKS = {
  rustfmt: () => cargo([...FORMAT, "--check"]),
  clippy: () => cargo(["clippy", "--quiet", "--locked", "--all-targets", "--", "-D", "warnings"]),
  layers: checkLayers,
  cargo: () => {
    cargoTest(["--locked", "--no-fail-fast"]);
    checkTypes();
  },
  reference: checkReference,
  prettier: () => runTool("prettier", ["--check", "."], REPORT),
  eslint: () => runTool("eslint", ["--max-warnings=0", "."], REPORT),
  tsc: () => runTool("tsc", [], REPORT),
  python: checkPython,
  vitest: () => runTool("vitest", ["run"], REPORT),
  playwright: () => {
    ensureBrowser();
    runTool("playwright", ["test"], REPORT);
  },
};

/**
 * Runs the named checks, or all, on what `build` makes.
 * @type {(names: string[], build: () => void) => Promise<void>}
 */
export const runChecks = async (names, build) => {
  const known = Object.keys(CHECKS);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new TaskError(`no check "${unknown}"; there are ${known.join(", ")}`);
  build();
  const summary = [];
  const failed = [];
  for (const name of names.length > 0 ? names : known) {
    say(`checking: ${name}`);
    const start = performance.now();
    try {
      await CHECKS[name]?.();
    } catch (error) {
      if (!(error instanceof TaskError)) throw error;
      say(error.message);
      failed.push(name);
    }
    const seconds = Math.round((performance.now() - start) / 1000);
    summary.push(`${failed.includes(name) ? "FAILED" : "passed"}  ${name} (${seconds} s)`);
  }
  console.log(summary.join("\n"));
  if (failed.length > 0) throw new TaskError(`to run again: npm test -- ${failed.join(" ")}`);
};
