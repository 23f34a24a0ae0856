// Installs the npm packages, unless they are in place already.
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { fromRoot } from "./paths.js";
import { run, say } from "./process.js";

/** @typedef {{ version?: string, optional?: boolean }} Locked */

/** @type {(path: string) => { version?: string, packages: Record<string, Locked> }} */
const readJson = (path) => JSON.parse(readFileSync(fromRoot(path), "utf8"));

/** @type {() => boolean} */
const matchesLockFile = () =>
  Object.entries(readJson("package-lock.json").packages).every(([folder, locked]) => {
    if (folder === "") return true;
    const manifest = `${folder}/package.json`;
    if (!existsSync(fromRoot(manifest))) return locked.optional === true;
    return readJson(manifest).version === locked.version;
  });

/** @type {() => void} */
export const ensurePackages = () => {
  // A linked folder belongs to another checkout, and `npm ci` would empty it.
  if (lstatSync(fromRoot("node_modules"), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (matchesLockFile()) return;
  say("installing npm packages");
  // The flags undo settings inherited from an outer `npm pack --dry-run` or `npm install -g`.
  const args = ["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"];
  args.push("--dry-run=false", "--global=false");
  const npm = process.env.npm_execpath;
  if (npm?.endsWith("npm-cli.js")) run(process.execPath, [npm, ...args]);
  else run("npm", args);
};
