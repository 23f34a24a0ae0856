// For each folder of frozen inputs, what a user gets from one of its files.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import Papa from "papaparse";
import { openCore } from "../../cli/package.ts";
import { FOLDER, offchip } from "../../cli/testing/offchip.ts";
import { supplyTraces } from "../../cli/trace-run.ts";
import { readAssignment } from "../../web/src/client/homework/check.ts";
import { HAND_IN, readHandIn, SHARED } from "../../web/src/client/homework/handin.ts";
import { digestOf, variantOf } from "../../web/src/client/homework/variant.ts";
import { parseLink } from "../../web/src/client/link.ts";
import { FROZEN } from "./folder.ts";

export const core = await openCore();

const read = (path: string) => readFileSync(path, "utf8");

/** Fields that a release may reword. Only their presence is frozen. */
const WORDING = ["version", "notes", "found", "reason", "reasons", "study", "link", "text"];

function withoutWording(value: unknown) {
  return JSON.parse(JSON.stringify(value), (key, inner) => (WORDING.includes(key) ? "…" : inner));
}

/** By heading, so that a new column moves nothing. */
function columnsOf(csv: string) {
  const options = { header: true, skipEmptyLines: true, dynamicTyping: true };
  const { data, meta } = Papa.parse(csv, options);
  return Object.fromEntries(meta.fields!.map((name) => [name, data.map((row) => row[name])]));
}

async function reportOf(text: string, folder?: string) {
  const supplied = await supplyTraces(core, core.parseScenario(text).scenario, { folder });
  return withoutWording(await supplied.run());
}

function study(path: string) {
  const out = join(FOLDER, basename(path));
  const { status } = offchip("sweep", path, "--out", out, "--jobs", "1");
  const { points, ...json } = JSON.parse(read(join(out, "results.json")));
  return withoutWording({
    exit: status,
    files: Object.fromEntries(
      readdirSync(out).flatMap((name) => (/^(results|figure)\./.test(name) ? [[name, true]] : [])),
    ),
    csv: columnsOf(read(join(out, "results.csv"))),
    json: { ...json, lastPoint: points.at(-1) },
  });
}

/** Marks depend on what each id draws. */
function assignment(path: string) {
  const assignment = readAssignment(core, read(path));
  const digests = ["42", "ada@example.org", "Zoë"].map((id) => [
    id,
    digestOf(variantOf(assignment, id)),
  ]);
  return { digests: Object.fromEntries(digests) };
}

async function link(path: string) {
  const address = read(path).trim();
  const { packed, ...parts } = parseLink(address);
  if (packed === undefined) return parts;
  if (parts.page === HAND_IN) {
    const { attempts, ...handIn } = readHandIn(core, address);
    return { ...parts, ...handIn, attempts: Object.fromEntries(attempts) };
  }
  const text = core.unpack(packed);
  if (parts.page === SHARED) return { ...parts, name: readAssignment(core, text).name };
  if (/^(compare|studies)/.test(parts.page)) return { ...parts, ...core.parseStudy(text).study };
  const { results, digest } = await reportOf(text);
  return { ...parts, results, digestNow: digest };
}

/** The file holds the arguments, one to a line, with `./` for the frozen folder. */
function command(path: string) {
  const args = read(path).trim().split("\n");
  const { status, stdout } = offchip(...args.map((arg) => arg.replace(/^\.\//, FROZEN)));
  const printed = stdout.startsWith("{") ? JSON.parse(stdout) : columnsOf(stdout);
  return withoutWording({ exit: status, ...printed });
}

export const OBSERVERS: Record<string, (path: string) => unknown> = {
  scenarios: (path) => reportOf(read(path), dirname(path)),
  studies: study,
  assignments: assignment,
  links: link,
  commands: command,
};
