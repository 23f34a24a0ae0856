// `npm run fuzz -- TARGET [SECONDS] [FOLDER]...`. The folders hold further inputs to start from.
import { mkdirSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import { fromRoot } from "./paths.js";
import { runTool, TaskError } from "./process.js";
import { cargo, ensureRust, useCargoTool } from "./rust.js";
import { buildWasm, lastProfile } from "./wasm.js";

const CARGO_FUZZ = { program: "cargo-fuzz", crate: "cargo-fuzz", version: "0.13.2" };
const SEEDS = ["scenarios", "frozen/format-1/scenarios", "frozen/format-1/files"];
/** The parsers that are in TypeScript. */
const CLIENT = "client";

/** @type {(args: string[]) => void} */
export const fuzz = ([target = "", seconds = "60", ...folders]) => {
  const files = readdirSync(fromRoot("core-wasm/fuzz/targets"));
  const known = [...files.map((file) => file.replace(/\.rs$/, "")), CLIENT];
  if (!known.includes(target)) throw new TaskError(`name a target: ${known.join(", ")}`);
  if (target === CLIENT) {
    buildWasm(lastProfile());
    const env = { OFFCHIP_FUZZ_SECONDS: seconds };
    return runTool("vitest", ["run", "--mode=fuzz"], { env, keepStdout: true });
  }
  ensureRust();
  useCargoTool(CARGO_FUZZ);
  const corpus = fromRoot(`core-wasm/fuzz/corpus/${target}`);
  mkdirSync(corpus, { recursive: true });
  const seeds = [...SEEDS.map((path) => fromRoot(path)), ...folders.map((path) => resolve(path))];
  // The core has no unsafe code for a sanitizer to watch, and without one stable Rust will do.
  const build = ["--dev", "--sanitizer=none", "--no-cfg-fuzzing", "--no-trace-compares"];
  const limits = [`-max_total_time=${seconds}`, "-max_len=2048", "-len_control=0", "-timeout=10"];
  cargo(["fuzz", "run", ...build, target, corpus, ...seeds, "--", ...limits]);
};
