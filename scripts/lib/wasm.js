// Compiles the core into core-wasm/pkg.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fromRoot } from "./paths.js";
import { run, runTool, say } from "./process.js";
import { CRATE, ensureWasmTools } from "./rust.js";
import { unlessFresh } from "./stamp.js";

/** @typedef {"release" | "dev"} Profile */

// Apart from the stamp, which a failed build removes.
const LAST_PROFILE = fromRoot(".cache/wasm-profile");

export const WASM_INPUTS = [
  "core-wasm/src",
  "core-wasm/build.rs",
  "core-wasm/Cargo.toml",
  "core-wasm/Cargo.lock",
  ".cargo/config.toml",
  "scenarios/attacks",
  "scenarios/presets",
];

/**
 * Uses the wasm-opt that package.json pins. wasm-pack would take the one on PATH, and an old one
 * makes a core that dies as it starts.
 * @type {(path: string) => void}
 */
export const shrinkWasm = (path) => {
  say("shrinking the core");
  runTool("wasm-opt", ["-O", path, "-o", path]);
};

/** @type {(profile: Profile) => void} */
export const buildWasm = (profile) => {
  mkdirSync(dirname(LAST_PROFILE), { recursive: true });
  writeFileSync(LAST_PROFILE, profile);
  const inputs = [...WASM_INPUTS, "scripts/lib/wasm.js", "node_modules/binaryen/package.json"];
  unlessFresh({ stamp: "core-wasm/pkg/.stamp", inputs, variant: profile }, () => {
    ensureWasmTools();
    say(`compiling the core (${profile})`);
    const options = ["--target=web", "--mode=no-install", "--no-pack", "--no-opt", `--${profile}`];
    run("wasm-pack", ["--log-level=error", "build", ...options], { cwd: CRATE });
    if (profile === "release") shrinkWasm(fromRoot("core-wasm/pkg/offchip_core_bg.wasm"));
  });
};

/**
 * The profile of the last build, which tasks that serve either one keep to save a recompile.
 * @type {() => Profile}
 */
export const lastProfile = () =>
  existsSync(LAST_PROFILE) && readFileSync(LAST_PROFILE, "utf8") === "dev" ? "dev" : "release";
