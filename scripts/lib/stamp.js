// Skips a build step whose inputs have not changed. Content is hashed, not dates, because a
// checkout or a rebase touches files without changing them.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { fromRoot } from "./paths.js";

/**
 * The files at or under a path of the checkout, sorted.
 * @type {(path: string) => string[]}
 */
export const filesUnder = (path) => {
  const found = statSync(fromRoot(path), { throwIfNoEntry: false });
  if (!found) return [];
  if (!found.isDirectory()) return [path];
  const names = readdirSync(fromRoot(path)).sort();
  return names.flatMap((name) => filesUnder(`${path}/${name}`));
};

/** @type {(paths: string[]) => string} */
const hashOf = (paths) => {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesUnder)) {
    const content = readFileSync(fromRoot(file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex");
};

/**
 * Runs `build` unless `stamp` shows that it last succeeded with the same inputs and `variant`.
 * @type {(step: { stamp: string, inputs: string[], variant: string }, build: () => void) => void}
 */
export const unlessFresh = ({ stamp, inputs, variant }, build) => {
  const path = fromRoot(stamp);
  const wanted = `${variant} ${hashOf(inputs)}\n`;
  if (existsSync(path) && readFileSync(path, "utf8") === wanted) return;
  rmSync(path, { force: true });
  build();
  writeFileSync(path, wanted);
};
