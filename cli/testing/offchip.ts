// Runs the built command, as a user would. Build first: `npm run build:quick` is enough.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const COMMAND = fileURLToPath(new URL("../../dist/node/offchip.js", import.meta.url));

/** The command's working folder, which is outside the checkout. */
export const FOLDER = mkdtempSync(join(tmpdir(), "offchip-"));
afterAll(() => rmSync(FOLDER, { recursive: true }));

export function offchip(...args: string[]) {
  const options = { cwd: FOLDER, encoding: "utf8", timeout: 230_000, maxBuffer: 2 ** 27 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], options);
  return { status, stdout, stderr };
}

/** The JSON that a successful command prints. */
export function offchipJson(...args: string[]) {
  const { status, stdout, stderr } = offchip(...args, "--json");
  if (status !== 0) throw new Error(`exit status ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Writes a file into the working folder and returns its name. */
export function file(name: string, content: string | Uint8Array) {
  writeFileSync(join(FOLDER, name), content);
  return name;
}

/** The script starts on line 5 of the file. */
export function scenarioText(script: string, settings = "") {
  return `format = 1\ntitle = "Test"\npreset = "classroom"\nscript = '''\n${script}\n'''\n[set]\n${settings}\n`;
}
