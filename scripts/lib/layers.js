// Holds the core's imports to one direction, which clippy has no lint for.
import { readFileSync } from "node:fs";
import { fromRoot } from "./paths.js";
import { TaskError } from "./process.js";
import { filesUnder } from "./stamp.js";

const SOURCE = "core-wasm/src";

/** From the foundations up. A module may use those of earlier rows, and none of its own row. */
const LAYERS = [
  ["protocol"],
  ["kernel"],
  ["scenario"],
  ["crypto", "cache", "trace"],
  ["integrity"],
  ["memory", "drive"],
  ["cpu", "drain", "nvme", "vm"],
  ["storage"],
  ["machine", "workload"],
  ["setting_groups", "promises"],
  ["attacker", "observer", "picture"],
  ["world"],
  ["commands", "inspect"],
  ["catalog"],
  ["simulation"],
  ["matrix", "finder"],
  ["wasm"],
  ["lib"],
];

/** @type {(module: string) => number} */
const layerOf = (module) => LAYERS.findIndex((layer) => layer.includes(module));

/**
 * The top-level modules that a file names, from `crate::a::b` and from `crate::{a, b::c}`.
 * @type {(text: string) => string[]}
 */
const modulesUsed = (text) =>
  [...text.matchAll(/\bcrate::(?:(\w+)|\{([^;]*)\};)/g)].flatMap(
    ([, single, group = ""]) =>
      single ?? group.replace(/\{[^{}]*\}/g, "").match(/(?<![\w:])\w+/g) ?? [],
  );

/**
 * `path` is relative to the core's source folder.
 * @type {(path: string, text: string) => string[]}
 */
export const wrongImports = (path, text) => {
  const [own = ""] = path.split(/[/.]/);
  if (layerOf(own) < 0) return [`${path}: add "${own}" to the layers in scripts/lib/layers.js`];
  const wrong = modulesUsed(text).filter((used) => used !== own && layerOf(used) >= layerOf(own));
  return [...new Set(wrong)].map((used) => `${path}: ${own} must not use ${used}`);
};

/** @type {() => void} */
export const checkLayers = () => {
  const sources = filesUnder(SOURCE).filter((file) => !file.includes("/tests/"));
  const wrong = sources.flatMap((file) =>
    wrongImports(file.slice(SOURCE.length + 1), readFileSync(fromRoot(file), "utf8")),
  );
  if (wrong.length > 0)
    throw new TaskError(`imports must go down the layers:\n${wrong.join("\n")}`);
};
