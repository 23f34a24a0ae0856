// Moves what 0.1.0 saved into the store: two lists, and one assignment.
import { readStored, removeStored, warnUnsaved, writeStored } from "../ui/storage.ts";
import { type Entry, isEntry, isSame, newId } from "./entry.ts";

interface Store {
  all(): Entry[];
  put(entry: Entry): boolean;
  remove(id: string): void;
}

const listed = (value: unknown): Record<string, unknown>[] =>
  Array.isArray(value) ? value.map((item) => Object(item) as Record<string, unknown>) : [];

/** Work keeps its id, by which a tab that has it open goes on saving to it. */
const CONVERSIONS: Record<string, (value: unknown) => object[]> = {
  recent: (value) =>
    listed(value).map(({ id, scenario, savedAt }) => ({ id, savedAt, content: { scenario } })),
  studies: (value) =>
    listed(value).map(({ id, study, text }, index) => ({
      id,
      savedAt: -index,
      content: { study, text, ahead: text === undefined ? undefined : "text" },
    })),
  "homework.draft": (assignment) => [{ id: "draft", savedAt: 0, content: { assignment } }],
};

export function migrate(store: Store): void {
  for (const [key, convert] of Object.entries(CONVERSIONS)) {
    const old = readStored("localStorage", key);
    if (old === null) continue;
    // A tab that still runs 0.1.0 may write the key again, with work that has moved already.
    const present = store.all();
    const entries = convert(old)
      .map((entry): unknown => ({ ...entry, revision: "" }))
      .filter(isEntry)
      .filter(({ content }) => !present.some((other) => isSame(other.content, content)))
      .map((entry) =>
        present.some(({ id }) => id === entry.id) ? { ...entry, id: newId() } : entry,
      );
    // The old key goes first, since there may not be room for both.
    removeStored("localStorage", key);
    if (entries.every((entry) => store.put(entry))) continue;
    for (const { id } of entries) store.remove(id);
    writeStored("localStorage", key, old);
    warnUnsaved("Your earlier work is kept, and is listed once there is room.");
  }
}
