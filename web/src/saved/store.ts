// Saved work. Each entry has a key of its own, so tabs never write over each other's entries.
import { inputError } from "../client/problem.ts";
import { readStored, removeStored, storedKeys, warnUnsaved, writeStored } from "../ui/storage.ts";
import { type Content, type Entry, isEntry } from "./entry.ts";
import { migrate } from "./migrate.ts";

const PREFIX = "saved.";
const listeners = new Set<() => void>();
let migrated = false;

function stored(id: string): Entry | undefined {
  const entry = readStored("localStorage", PREFIX + id);
  return isEntry(entry) ? entry : undefined;
}

const allStored = (): Entry[] =>
  storedKeys("localStorage", PREFIX).flatMap((key) => stored(key.slice(PREFIX.length)) ?? []);

function migrateOnce(): void {
  if (migrated) return;
  migrated = true;
  migrate({ all: allStored, put: putEntry, remove: removeEntry });
}

/** Newest first. */
export function savedWork(): Entry[] {
  migrateOnce();
  return allStored().sort((a, b) => b.savedAt - a.savedAt);
}

export function findEntry(id: string): Entry | undefined {
  migrateOnce();
  return stored(id);
}

type Holds<Held extends Content> = (content: unknown) => content is Held;

export function entriesThat<Held extends Content>(holds: Holds<Held>): Entry<Held>[] {
  return savedWork().filter((entry): entry is Entry<Held> => holds(entry.content));
}

/** The entry that a link names. Throws `InputError` if there is none. */
export function linkedEntry<Held extends Content>(id: string, holds: Holds<Held>): Entry<Held> {
  const entry = entriesThat(holds).find((other) => other.id === id);
  if (entry) return entry;
  throw inputError(
    "This work was deleted, or is saved in another browser.",
    "To take work to another browser, share its link or save its file.",
  );
}

/** Says whether it was kept. */
export function putEntry(entry: Entry): boolean {
  const kept = writeStored("localStorage", PREFIX + entry.id, entry);
  for (const listener of listeners) listener();
  return kept;
}

export function removeEntry(id: string): void {
  removeStored("localStorage", PREFIX + id);
  for (const listener of listeners) listener();
}

export function renameEntry(id: string, name: string): void {
  const entry = findEntry(id);
  if (entry && !putEntry({ ...entry, name, tweakOf: undefined })) warnUnsaved();
}

/** Calls back when this tab or another changes the store. Returns the function that stops it. */
export function onSavedChange(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener("storage", listener);
  return () => {
    listeners.delete(listener);
    removeEventListener("storage", listener);
  };
}
