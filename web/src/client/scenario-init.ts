// A scenario as a program writes it, made into the one that the core reads.
import { type InputError, inputError } from "./problem.ts";
import type { Scenario, Site } from "./protocol/index.ts";

/** A `Scenario` whose seed and settings may also be numbers or flags, as in a scenario file. */
export interface ScenarioInit {
  title?: string;
  preset: string;
  seed?: string | number | bigint;
  script: string;
  set?: Record<string, string | number | bigint | boolean>;
}

function wrong(site: Site & { key: string }, value: unknown, fix: string): InputError {
  const isObject = typeof value === "object" && value !== null;
  const kind = Array.isArray(value) ? "a list" : "an object";
  const found = isObject ? kind : typeof value === "function" ? "a function" : String(value);
  return inputError(`\`${site.key}\` cannot be ${found}.`, fix, site);
}

function text(key: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw wrong({ in: "field", key }, value, "Give a string.");
}

function scalar(site: Site & { key: string }, value: unknown): string {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw wrong(site, value, "A number this large is not exact: give a string or a bigint.");
  if (["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value))
    return String(value);
  const dotted = site.in === "setting" ? ', under a whole key such as "cache.llc.ways"' : "";
  throw wrong(site, value, `Give a string or a number${dotted}.`);
}

/** Throws `InputError`, naming the key, for a value of the wrong type. */
export function toScenario({
  title = "",
  preset,
  seed = 1,
  script,
  set = {},
}: ScenarioInit): Scenario {
  const table: unknown = set;
  if (Object.prototype.toString.call(table) !== "[object Object]")
    throw wrong({ in: "field", key: "set" }, table, "Give a plain object of settings.");
  const settings = Object.entries(set).map(([key, value]): [string, string] => [
    key,
    scalar({ in: "setting", key }, value),
  ]);
  return {
    title: text("title", title),
    preset: text("preset", preset),
    seed: scalar({ in: "field", key: "seed" }, seed),
    script: text("script", script),
    set: Object.fromEntries(settings),
  };
}
