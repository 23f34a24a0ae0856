// Where the page finds a trace's bytes: among the bundled traces, or the files that it was given.
import { createStore, delMany, entries, set } from "idb-keyval";
import { inputError } from "../client/problem.ts";
import type { TraceReference } from "../client/protocol/index.ts";
import { bundledTraceName } from "../client/traces.ts";

interface Kept {
  name: string;
  id: string;
  file: Blob;
  keptAt: number;
}

const MOST_KEPT = 8;

const addresses = import.meta.glob<string>("../../../scenarios/traces/*.gz", {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});
const BUNDLED = new Map(
  Object.entries(addresses).map(([path, url]) => [bundledTraceName(path), url]),
);

export const BUNDLED_TRACES = [...BUNDLED.keys()];

/** This visit's files, which serve even where the browser stores nothing. */
const given: Kept[] = [];
const database = createStore("offchip-traces", "files");

async function stored(): Promise<[string, Kept][]> {
  const all = await entries<string, Kept>(database);
  return all.sort(([, first], [, second]) => second.keptAt - first.keptAt);
}

/** Says whether the file will still be here after a reload. */
export async function keepTrace(name: string, id: string, file: Blob): Promise<boolean> {
  const kept = { name, id, file, keptAt: Date.now() };
  given.unshift(kept);
  try {
    await set(`${id} ${name}`, kept, database);
    const oldest = (await stored()).slice(MOST_KEPT).map(([key]) => key);
    await delMany(oldest, database);
    return true;
  } catch {
    return false;
  }
}

export async function fetchBundled(name: string): Promise<Blob | null> {
  const address = BUNDLED.get(name);
  if (!address) return null;
  const file = await fetch(address)
    .then((response) => (response.ok ? response.blob() : null))
    .catch(() => null);
  if (file) return file;
  throw inputError("It could not be downloaded.", "Check the connection, and try again.");
}

/** A reference without an id means the bundled trace of that name, or else the newest file. */
export async function findTrace({ name, id }: TraceReference): Promise<Blob | null> {
  if (!id && BUNDLED.has(name)) return fetchBundled(name);
  const matches = (kept: Kept): boolean => kept.name === name && (!id || kept.id === id);
  const earlier = async (): Promise<Kept[]> =>
    (await stored().catch(() => [])).map(([, kept]) => kept);
  return (given.find(matches) ?? (await earlier()).find(matches))?.file ?? null;
}
