import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const FROZEN = fileURLToPath(new URL("../format-1/", import.meta.url));

export const readFrozen = (name: string) => readFileSync(FROZEN + name, "utf8");

export function frozenInputs(folder: string) {
  const names = readdirSync(FROZEN + folder).sort();
  const inputs = names.filter((name) => !/\.(outcome|corrections)\.json$/.test(name));
  return inputs.map((name) => `${folder}/${name}`);
}
