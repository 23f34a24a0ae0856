// Compiles the core into core-wasm/pkg.
import { run, say } from "./process.js";
import { CRATE, ensureWasmTools } from "./rust.js";
import { unlessFresh } from "./stamp.js";

/** @typedef {"release" | "dev"} Profile */

export const WASM_INPUTS = [
  "core-wasm/src",
  "core-wasm/build.rs",
  "core-wasm/Cargo.toml",
  "core-wasm/Cargo.lock",
  ".cargo/config.toml",
  "scenarios/presets",
];

/** @type {(profile: Profile) => void} */
export const buildWasm = (profile) => {
  const inputs = [...WASM_INPUTS, "scripts/lib/wasm.js"];
  unlessFresh({ stamp: "core-wasm/pkg/.stamp", inputs, variant: profile }, () => {
    ensureWasmTools();
    say(`compiling the core (${profile})`);
    const options = ["--target=web", "--mode=no-install", "--no-pack", `--${profile}`];
    run("wasm-pack", ["--log-level=warn", "build", ...options], { cwd: CRATE });
  });
};
