// The scenarios that ship with Offchip, named by their path under scenarios/ without ".toml".
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { SCENARIOS } from "./package.ts";

export function bundledNames(): string[] {
  if (!existsSync(SCENARIOS)) return [];
  return readdirSync(SCENARIOS, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".toml"))
    .map((path) => path.replaceAll("\\", "/").slice(0, -".toml".length))
    .sort();
}

export function bundledPath(name: string): string {
  return join(SCENARIOS, `${name}.toml`);
}

/** The names that `text` could mean: "lessons/snooping", "snooping", or its path in a checkout. */
export function bundledMatches(text: string): string[] {
  const wanted = text.replace(/^scenarios\/(.*)\.toml$/, "$1");
  return bundledNames().filter((name) => name === wanted || name.endsWith(`/${wanted}`));
}
