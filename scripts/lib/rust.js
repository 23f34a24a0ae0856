// Finds or installs the Rust tools, and puts them first on this process's PATH.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fromRoot, TOOL_CACHE } from "./paths.js";
import { findOnPath, outputOf, run, say, TaskError } from "./process.js";

const RUST_VERSION = "1.96.0";
const WASM_PACK_VERSION = "0.14.0";
/** Older ones lack `--no-opt`. */
const OLDEST_WASM_PACK = "0.13.0";
const TARGET = "wasm32-unknown-unknown";
export const CONDA_PREFIX = join(TOOL_CACHE, `rust-${RUST_VERSION}`);

export const CRATE = fromRoot("core-wasm");
/** The fuzz targets are a workspace of their own, and `--all` takes in the core that they use. */
export const FORMAT = ["fmt", "--all", "--manifest-path=fuzz/Cargo.toml"];

/** @type {(folder: string) => void} */
const prependToPath = (folder) => {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH ?? ""}`;
};

/** @type {(program: string, oldest: string) => boolean} */
const hasVersion = (program, oldest) => {
  const version = outputOf(program, ["--version"])?.split(" ")[1] ?? "0";
  return version.localeCompare(oldest, "en", { numeric: true }) >= 0;
};

/** @type {() => boolean} */
const rustIsReady = () => {
  if (!hasVersion("rustc", RUST_VERSION)) return false;
  const libraries = outputOf("rustc", ["--print", "target-libdir", "--target", TARGET]);
  return libraries !== null && existsSync(libraries);
};

/** @type {() => void} */
const installWithMicromamba = () => {
  say(`installing Rust ${RUST_VERSION} into ${CONDA_PREFIX}`);
  const rust = [`rust=${RUST_VERSION}`, `rust-std-${TARGET}=${RUST_VERSION}`];
  const options = ["create", "-y", "-q", "-p", CONDA_PREFIX, "-c", "conda-forge"];
  run("micromamba", [...options, ...rust, "wasm-pack"]);
};

/** @type {() => void} */
const useRustup = () => {
  const targets = outputOf("rustup", [
    "target",
    "list",
    "--installed",
    "--toolchain",
    RUST_VERSION,
  ]);
  if (!targets?.includes(TARGET)) {
    say(`installing Rust ${RUST_VERSION} with rustup`);
    const parts = ["--profile=minimal", `--target=${TARGET}`, "--component=clippy,rustfmt"];
    run("rustup", ["toolchain", "install", RUST_VERSION, "--no-self-update", ...parts]);
  }
  process.env.RUSTUP_TOOLCHAIN = RUST_VERSION;
  const cargo = outputOf("rustup", ["which", "cargo"]);
  if (cargo) prependToPath(dirname(cargo));
};

/** @type {() => void} */
export const ensureRust = () => {
  if (rustIsReady()) return;
  // On Windows, conda puts programs in Library\bin as well.
  for (const folder of ["bin", "Library/bin"]) prependToPath(join(CONDA_PREFIX, folder));
  if (rustIsReady()) return;
  if (findOnPath("micromamba")) installWithMicromamba();
  else if (findOnPath("rustup")) useRustup();
  if (rustIsReady()) return;
  throw new TaskError(
    `building needs Rust ${RUST_VERSION} or later with the ${TARGET} target. ` +
      "Install rustup (https://rustup.rs) or micromamba, and run this command again.",
  );
};

/** @type {(tool: { program: string, crate: string, version: string }) => void} */
export const useCargoTool = ({ program, crate, version }) => {
  const root = join(TOOL_CACHE, `${program}-${version}`);
  prependToPath(join(root, "bin"));
  if (outputOf(program, ["--version"]) === `${program} ${version}`) return;
  say(`compiling ${program} ${version} into ${root}; this takes a few minutes, once`);
  // Unoptimised, a tool compiles in a fraction of the time, and is quick enough.
  const install = ["install", crate, `--version=${version}`, `--bin=${program}`, "--debug"];
  install.push("--root", root);
  try {
    run("cargo", [...install, "--locked"]);
  } catch (error) {
    if (!(error instanceof TaskError)) throw error;
    // A registry mirror can lack one of the very versions that the tool's lock file names.
    say("trying again with the dependency versions that the registry has");
    run("cargo", install);
  }
};

/** @type {() => void} */
export const ensureWasmTools = () => {
  ensureRust();
  // The program must be the very version of the library that the crate links.
  const lock = readFileSync(join(CRATE, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1];
  if (!version) throw new TaskError("core-wasm/Cargo.lock does not list wasm-bindgen");
  useCargoTool({ program: "wasm-bindgen", crate: "wasm-bindgen-cli", version });
  if (!hasVersion("wasm-pack", OLDEST_WASM_PACK)) {
    useCargoTool({ program: "wasm-pack", crate: "wasm-pack", version: WASM_PACK_VERSION });
  }
};

/** @type {(args: string[], env?: NodeJS.ProcessEnv) => void} */
export const cargo = (args, env) => {
  ensureRust();
  run("cargo", args, { cwd: CRATE, env });
};
