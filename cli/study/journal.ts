// The finished runs of a sweep: a line each, appended as they end, in a file for each shard.
import { createHash } from "node:crypto";
import { appendFileSync, createReadStream, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { inputError } from "../../web/src/client/problem.ts";
import type { Run } from "../../web/src/client/study/plan.ts";
import type { Result } from "../../web/src/client/study/results.ts";
import { inFile } from "../files.ts";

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

/** A hash of the files that decide a result besides its scenario: the simulator and the traces. */
export async function fingerprint(paths: readonly string[]): Promise<string> {
  const digests: string[] = [];
  for (const path of paths) {
    const hash = createHash("sha256");
    try {
      for await (const slice of createReadStream(path)) hash.update(slice as Buffer);
    } catch (error) {
      throw inFile(path, error);
    }
    digests.push(hash.digest("hex"));
  }
  return sha256(digests.join());
}

export function writing<Value>(folder: string, action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    throw inputError(`Cannot write in ${folder}: ${message}.`, "Name another folder with --out.");
  }
}

export class Journal {
  readonly #folder: string;
  readonly #fingerprint: string;
  readonly #part: string;

  constructor(out: string, print: string, shard?: Shard) {
    this.#folder = join(out, "runs");
    this.#fingerprint = print;
    this.#part = join(this.#folder, shard ? `${shard.index}-of-${shard.count}.jsonl` : "all.jsonl");
    writing(out, () => mkdirSync(this.#folder, { recursive: true }));
  }

  /** What any shard has kept of these runs, from the same simulator and traces. */
  async read(runs: readonly Run[]): Promise<Map<string, Result>> {
    const keys = new Map(runs.map((run) => [this.#id(run), run.key]));
    const results = new Map<string, Result>();
    for (const name of readdirSync(this.#folder).filter((file) => file.endsWith(".jsonl"))) {
      for await (const line of createInterface(createReadStream(join(this.#folder, name)))) {
        const entry = parseEntry(line);
        const key = entry && keys.get(entry.id);
        if (key && results.get(key)?.status !== "ok") results.set(key, entry.result);
      }
    }
    return results;
  }

  /** The line begins with its break, so that it never joins one that a kill cut short. */
  keep(run: Run, result: Result): void {
    const line = `\n${JSON.stringify({ id: this.#id(run), result })}`;
    writing(this.#folder, () => appendFileSync(this.#part, line));
  }

  #id({ key }: Run): string {
    return sha256(this.#fingerprint + key);
  }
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
