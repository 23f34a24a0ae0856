// Builds dist/: the site, and the command and library for Node.
import { chmodSync, copyFileSync } from "node:fs";
import { fromRoot } from "./paths.js";
import { runTool, say } from "./process.js";
import { unlessFresh } from "./stamp.js";

export const COMMAND = fromRoot("dist/node/offchip.js");

const SHARED_INPUTS = ["core-wasm/pkg", "scripts", "package.json", "package-lock.json"];
const QUIET = "--logLevel=warn";

/** @type {() => void} */
export const buildSite = () => {
  const manual = ["docs", "CHANGELOG.md", "CONTRIBUTING.md"];
  const inputs = [...SHARED_INPUTS, ...manual, "web", "public", "scenarios", "vite.config.ts"];
  unlessFresh({ stamp: "dist/site/.stamp", inputs, variant: "site" }, () => {
    say("building the site");
    runTool("vite", ["build", QUIET], { env: { NODE_ENV: "production" } });
  });
};

/** @type {() => void} */
export const buildCommand = () => {
  const web = ["web/src/client", "web/src/charts", "web/src/styles/tokens.css"];
  const inputs = [...SHARED_INPUTS, "cli", ...web, "scenarios", "vite.node.config.ts"];
  unlessFresh({ stamp: "dist/node/.stamp", inputs, variant: "node" }, () => {
    runTool("vite", ["build", "--config=vite.node.config.ts", QUIET]);
    copyFileSync(fromRoot("core-wasm/pkg/offchip_core_bg.wasm"), fromRoot("dist/node/core.wasm"));
    chmodSync(COMMAND, 0o755);
  });
};

/** @type {() => void} */
export const buildDeclarations = () => {
  const inputs = ["dist/node/.stamp", "tsconfig.json", "tsconfig.library.json"];
  unlessFresh({ stamp: "dist/node/types/.stamp", inputs, variant: "types" }, () =>
    runTool("tsc", ["--project", "tsconfig.library.json"]),
  );
};

/** @type {() => string} */
export const buildBench = () => {
  runTool("vite", ["build", "--config=vite.node.config.ts", "--mode=bench", QUIET]);
  return fromRoot(".cache/bench/bench.js");
};
