// How work that is open in a tab reaches the store. A tab knows its work by an id of its own, and
// remembers for each which entry it saves to and what it last saw there.
import { notify } from "../ui/notices.ts";
import { readStored, writeStored } from "../ui/storage.ts";
import { type Content, type Entry, isSame, namedContent, newId, titleOf } from "./entry.ts";
import { findEntry, onSavedChange, putEntry, removeEntry, savedWork } from "./store.ts";
import { isTweak } from "./tweak.ts";

type Claim = Pick<Entry, "id" | "revision" | "tweakOf">;

/** A tweak holds a copy of its example, and none that is bundled comes near this. */
const LARGEST_EXAMPLE = 50_000;

/** For a tab whose storage is full. */
const claims = new Map<string, Claim>();

function claimOf(work: string): Claim {
  const stored = claims.get(work) ?? readStored("sessionStorage", `claim.${work}`);
  return (stored as Claim | null) ?? { id: work, revision: "" };
}

function setClaim(work: string, { id, revision, tweakOf }: Claim): void {
  claims.set(work, { id, revision, tweakOf });
  writeStored("sessionStorage", `claim.${work}`, claims.get(work));
}

/** Work whose edits go to that entry. */
export function resume<Held extends Content>(entry: Entry<Held>): Held & { id: string } {
  const id = newId();
  setClaim(id, entry);
  return { ...namedContent(entry), id };
}

/** Tells open work the name that the list has given it. Returns the function that stops it. */
export function onRename(work: () => string | undefined, take: (name: string) => void): () => void {
  return onSavedChange(() => {
    const id = work();
    const name = id && findEntry(claimOf(id).id)?.name;
    if (name) take(name);
  });
}

const modelOf = (content: Content): unknown => ("study" in content ? content.study : content);

/** Work that begins as an example or as someone's link. A link to the user's own is no example. */
export function fromExample<Held extends Content>(example: Held): Held & { id: string } {
  const id = newId();
  const isOwn = savedWork().some(
    ({ content, tweakOf }) => !tweakOf && isSame(modelOf(content), modelOf(example)),
  );
  if (!isOwn && JSON.stringify(example).length <= LARGEST_EXAMPLE)
    setClaim(id, { id, revision: "", tweakOf: example });
  return { ...example, id };
}

/**
 * Says whether the work was kept. If its entry has been edited elsewhere meanwhile, both versions
 * stay. Nothing is ever evicted but the previous tweak of the same example.
 */
export function saveWork(work: string, content: Content): boolean {
  const claim = claimOf(work);
  const found = findEntry(claim.id);
  const isOvertaken = found !== undefined && found.revision !== claim.revision;
  const before = isOvertaken ? undefined : found;
  const example = before ? before.tweakOf : claim.tweakOf;
  const entry: Entry = {
    id: isOvertaken ? newId() : claim.id,
    content,
    revision: newId(),
    savedAt: Date.now(),
    name: before && titleOf(before.content) === titleOf(content) ? before.name : undefined,
    tweakOf: !isOvertaken && example && isTweak(content, example) ? example : undefined,
  };
  if (!putEntry(entry)) return false;
  setClaim(work, entry);
  if (entry.tweakOf && !before) {
    for (const { id, tweakOf } of savedWork())
      if (id !== entry.id && isSame(tweakOf, entry.tweakOf)) removeEntry(id);
  }
  if (isOvertaken) {
    notify({
      tone: "remark",
      title: "Saved as a copy.",
      detail: "This work was also edited elsewhere, and both versions are kept.",
    });
  }
  return true;
}
