// The TypeScript protocol types, which ts-rs generates from core-wasm/src/protocol.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromRoot } from "./paths.js";
import { TaskError } from "./process.js";
import { cargo } from "./rust.js";

const COMMITTED = fromRoot("web/src/client/protocol");
const GENERATED = fromRoot(".cache/protocol");

/**
 * Runs `cargo test`, whose `export_bindings` tests write the types, into a scratch folder.
 * @type {(args: string[]) => void}
 */
export const cargoTest = (args) => {
  rmSync(GENERATED, { recursive: true, force: true });
  cargo(["test", "--quiet", ...args], { TS_RS_EXPORT_DIR: GENERATED });
  const names = readdirSync(GENERATED).filter((name) => name.endsWith(".ts"));
  const barrel = names.sort().map((name) => `export type * from "./${name}";\n`);
  writeFileSync(join(GENERATED, "index.ts"), barrel.join(""));
};

/** @type {() => void} */
export const writeTypes = () => {
  cargoTest(["--lib", "export_bindings"]);
  for (const name of staleFiles()) {
    if (existsSync(join(GENERATED, name))) cpSync(join(GENERATED, name), join(COMMITTED, name));
    else rmSync(join(COMMITTED, name));
  }
};

/** @type {() => string[]} */
const staleFiles = () => {
  /** @type {(path: string) => string | null} */
  const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : null);
  const names = new Set([...readdirSync(GENERATED), ...readdirSync(COMMITTED)]);
  return [...names].filter((name) => read(join(GENERATED, name)) !== read(join(COMMITTED, name)));
};

/**
 * Compares the committed types with those of the last `cargoTest`.
 * @type {() => void}
 */
export const checkTypes = () => {
  const stale = staleFiles();
  if (stale.length === 0) return;
  throw new TaskError(`stale protocol types (${stale.join(", ")}): run "npm run types"`);
};
