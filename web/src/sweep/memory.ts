// Finished runs, kept so that an edit, a visit to the workbench or a reload repeats none of them.
import { clear, createStore, get, getMany, set, setMany } from "idb-keyval";
import wasmUrl from "../../../core-wasm/pkg/offchip_core_bg.wasm?url";
import type { Run } from "../client/study/plan.ts";
import type { Result } from "../client/study/results.ts";

const MOST_STORED = 20_000;
/** A built site names the core by its contents. The development server does not. */
const BUILD = import.meta.env.DEV ? String(Math.random()) : wasmUrl;

const held = new Map<string, Result>();
const database = createStore("offchip-runs", "results");
let stored = 0;

// A browser may forbid storage; the runs are then made again.
const ready = get<{ build: string; count: number }>("about", database)
  .then(async (about) => {
    if (about?.build === BUILD && about.count < MOST_STORED) return void (stored = about.count);
    await clear(database);
    await set("about", { build: BUILD, count: 0 }, database);
  })
  .catch(() => undefined);

/** A key must tell which files the run read: see `pinTraces`. */
export async function recall(runs: readonly Run[]): Promise<[string, Result][]> {
  await ready;
  const wanted = runs.map(({ key }) => key).filter((key) => !held.has(key));
  const found = await getMany<Result | undefined>(
    wanted.map((key) => BUILD + key),
    database,
  ).catch(() => []);
  found.forEach((result, index) => result && held.set(wanted[index] ?? "", result));
  return runs.flatMap(({ key }): [string, Result][] => {
    const result = held.get(key);
    return result ? [[key, result]] : [];
  });
}

export function remember(run: Run, result: Result): void {
  if (result.status !== "ok") return;
  held.set(run.key, result);
  const about = { build: BUILD, count: ++stored };
  setMany(
    [
      [BUILD + run.key, result],
      ["about", about],
    ],
    database,
  ).catch(() => undefined);
}
