// Where the page finds a trace's bytes: among the bundled traces, or the files that it was given.
import { createStore, delMany, entries, set } from "idb-keyval";
import { create } from "zustand";
import { inputError } from "../client/problem.ts";
import type { TraceEntry, TraceReference } from "../client/protocol/index.ts";
import { bundledTraceName } from "../client/traces.ts";

interface Kept {
  name: string;
  id: string;
  entry?: TraceEntry;
  file: Blob;
  keptAt: number;
}

/** The newest files are kept whatever their size, and older ones while all fit in `KEPT_BYTES`. */
const ALWAYS_KEPT = 8;
const KEPT_BYTES = 2 ** 30;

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
/** Changes whenever a file is given, which may change what a script runs. */
export const useGiven = create<number>(() => 0);
const database = createStore("offchip-traces", "files");

async function stored(): Promise<[string, Kept][]> {
  const all = await entries<string, Kept>(database);
  return all.sort(([, first], [, second]) => second.keptAt - first.keptAt);
}

/** Says whether the file will still be here after a reload. */
export async function keepTrace(trace: Omit<Kept, "keptAt">): Promise<boolean> {
  const kept = { ...trace, keptAt: Date.now() };
  given.unshift(kept);
  useGiven.setState(given.length, true);
  try {
    await set(`${kept.id} ${kept.name}`, kept, database);
    let bytes = 0;
    const oldest = (await stored()).flatMap(([key, { file }], at) => {
      bytes += file.size;
      return at >= ALWAYS_KEPT && bytes > KEPT_BYTES ? [key] : [];
    });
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

export const isBundled = ({ name, id }: TraceReference): boolean => !id && BUNDLED.has(name);

/** The file with a reference's records, under any name. Without an id, the newest of its name. */
export async function findKept({ name, id }: TraceReference): Promise<Kept | undefined> {
  const matches = (kept: Kept): boolean => kept.name === name && (!id || kept.id === id);
  const recent = given.find(matches);
  if (recent) return recent;
  const all = [...given, ...(await stored().catch(() => [])).map(([, kept]) => kept)];
  return all.find(matches) ?? all.find((kept) => kept.id === id);
}

export async function findTrace(reference: TraceReference): Promise<Blob | null> {
  if (isBundled(reference)) return fetchBundled(reference.name);
  return (await findKept(reference))?.file ?? null;
}
