// Lints, type-checks and runs the Python example, with tools in an environment of their own.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { COMMAND } from "./build.js";
import { fromRoot, TOOL_CACHE } from "./paths.js";
import { findOnPath, outputOf, run, say, TaskError } from "./process.js";

const PACKAGES = ["ruff==0.17.8", "mypy==2.5.0", "pandas", "pandas-stubs", "matplotlib"];
const ENVIRONMENT = join(TOOL_CACHE, "python");
const PYTHON = join(ENVIRONMENT, process.platform === "win32" ? "Scripts" : "bin", "python");

/** @type {() => void} */
const ensureTools = () => {
  if (outputOf(PYTHON, ["-c", "import ruff, mypy, pandas, matplotlib"]) !== null) return;
  const python = findOnPath("python3") ?? findOnPath("python");
  if (!python)
    throw new TaskError("checking the Python example needs Python 3.10 or later on PATH");
  say(`installing the Python tools into ${ENVIRONMENT}`);
  run(python, ["-m", "venv", "--clear", ENVIRONMENT]);
  run(PYTHON, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...PACKAGES]);
};

/** @type {() => void} */
export const checkPython = () => {
  ensureTools();
  const [scratch, keepStdout] = [fromRoot(".cache/python"), true];
  run(PYTHON, ["-m", "ruff", "format", "--no-cache", "--check", "examples"], { keepStdout });
  run(PYTHON, ["-m", "ruff", "check", "--no-cache", "examples"], { keepStdout });
  run(PYTHON, ["-m", "mypy", "--strict", `--cache-dir=${scratch}`, "examples"], { keepStdout });
  const out = join(scratch, "example");
  rmSync(out, { recursive: true, force: true });
  const env = { OFFCHIP: `"${process.execPath}" "${COMMAND}"`, MPLBACKEND: "agg" };
  run(PYTHON, ["examples/sweep_channels.py", out], { env });
  if (!existsSync(join(out, "channels.png")))
    throw new TaskError("the Python example drew nothing");
};
