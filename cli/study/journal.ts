// The finished runs of a sweep: a line each, appended as they end, in a file for each shard.
import { createHash } from "node:crypto";
import {
  appendFileSync,
  createReadStream,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
} from "node:fs";
import { join } from "node:path";
import { inputError } from "../../web/src/client/problem.ts";
import type { Run } from "../../web/src/client/study/plan.ts";
import type { Result, ResultLookup } from "../../web/src/client/study/results.ts";
import { inFile } from "../files.ts";
import { writeError } from "../save.ts";

export interface Shard {
  readonly index: number;
  readonly count: number;
}

export function readShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw inputError(`--shard is "${text}".`, "Write I/N, with I from 1 to N, such as 2/8.");
}

const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

/** Dealt in the order of their hashes, so that no shard gets all the slow ones. */
export function runsOfShard(runs: readonly Run[], { index, count }: Shard): Run[] {
  const hashed = runs.map((run) => ({ run, hash: sha256(run.key) }));
  hashed.sort((a, b) => (a.hash < b.hash ? -1 : 1));
  return hashed.flatMap(({ run }, at) => (at % count === index - 1 ? run : []));
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  try {
    for await (const slice of createReadStream(path)) hash.update(slice as Buffer);
  } catch (error) {
    throw inFile(path, error);
  }
  return hash.digest("hex");
}

/** For each script, a hash of what else decides its results: the simulator and each line's trace. */
export async function fingerprints(
  simulator: string,
  traceFiles: ReadonlyMap<string, readonly string[]>,
): Promise<Map<string, string>> {
  const hashes = new Map([["", "missing"]]);
  const prints = new Map<string, string>();
  for (const [script, files] of traceFiles) {
    const paths = [simulator, ...files];
    for (const path of paths) if (!hashes.has(path)) hashes.set(path, await hashOf(path));
    prints.set(script, sha256(paths.map((path) => hashes.get(path)).join()));
  }
  return prints;
}

/** Where a run's line is. */
interface Entry {
  readonly status: Result["status"];
  readonly descriptor: number;
  readonly start: number;
  readonly length: number;
}

/** ResultLookup stay on disk and are read when asked for, since a large study's do not fit in memory. */
export class Journal implements ResultLookup {
  /** The file that this shard appends to. */
  readonly path: string;
  readonly #folder: string;
  readonly #fingerprints: ReadonlyMap<string, string>;
  readonly #descriptors = new Map<string, number>();
  readonly #entries = new Map<string, Entry>();

  constructor(out: string, prints: ReadonlyMap<string, string>, shard?: Shard) {
    this.#folder = join(out, "runs");
    this.#fingerprints = prints;
    this.path = join(this.#folder, shard ? `${shard.index}-of-${shard.count}.jsonl` : "all.jsonl");
    try {
      mkdirSync(this.#folder, { recursive: true });
    } catch (error) {
      throw writeError(out, error);
    }
  }

  /** Finds what any shard has kept of these runs so far, from the same simulator and traces. */
  async index(runs: readonly Run[]): Promise<void> {
    const keys = new Map(runs.map((run) => [this.#id(run), run.key]));
    for (const name of readdirSync(this.#folder).filter((file) => file.endsWith(".jsonl"))) {
      const path = join(this.#folder, name);
      const descriptor = this.#descriptors.get(path) ?? openSync(path, "r");
      this.#descriptors.set(path, descriptor);
      let start = 0;
      for await (const line of linesOf(path)) {
        const entry = parseEntry(line.toString());
        const key = entry && keys.get(entry.id);
        const { length } = line;
        if (key && this.statusOf(key) !== "ok")
          this.#entries.set(key, { status: entry.result.status, descriptor, start, length });
        start += length + 1;
      }
    }
  }

  statusOf(key: string): Result["status"] | undefined {
    return this.#entries.get(key)?.status;
  }

  get(key: string): Result | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    const line = Buffer.allocUnsafe(entry.length);
    const length = readSync(entry.descriptor, line, { position: entry.start });
    return parseEntry(line.toString("utf8", 0, length))?.result;
  }

  /** The line begins with its break, so that it never joins one that a kill cut short. */
  keep(run: Run, result: Result): void {
    try {
      appendFileSync(this.path, `\n${JSON.stringify({ id: this.#id(run), result })}`);
    } catch (error) {
      throw writeError(this.path, error);
    }
  }

  #id({ key, scenario }: Run): string {
    return sha256(`${this.#fingerprints.get(scenario.script)}${key}`);
  }
}

/** As bytes, so that their lengths give their places. */
async function* linesOf(path: string): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const slice of createReadStream(path)) {
    rest = Buffer.concat([rest, slice as Buffer]);
    for (let end = rest.indexOf("\n"); end >= 0; end = rest.indexOf("\n")) {
      yield rest.subarray(0, end);
      rest = rest.subarray(end + 1);
    }
  }
  yield rest;
}

/** A damaged line is a run that has to be made again. */
function parseEntry(line: string): { id: string; result: Result } | null {
  try {
    const entry = JSON.parse(line) as { id: string; result: Result };
    const { result } = entry;
    return (result.status === "ok" ? result.metrics && result.notes : result.reason) ? entry : null;
  } catch {
    return null;
  }
}
