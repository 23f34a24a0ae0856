// The assignment in the editor. Each history entry stands for one, which is saved on every keystroke.
import { useCallback, useEffect, useState } from "react";
import { formatLink, parseLink } from "../../../client/link.ts";
import { type AssignmentContent, holdsAssignment, newId } from "../../../saved/entry.ts";
import { resume, saveWork } from "../../../saved/saving.ts";
import { entriesThat, linkedEntry } from "../../../saved/store.ts";
import { tellRefusal } from "../../../ui/refusal.ts";
import { onNavigate } from "../../../ui/route.ts";
import { readStored, warnUnsaved, writeStored } from "../../../ui/storage.ts";
import { isWriting, WRITE } from "../source.ts";
import starter from "./starter.toml?raw";

interface Draft extends AssignmentContent {
  readonly id: string;
}

interface Drafting {
  draft: Draft;
  /** It stays the same for as long as the draft's id does. */
  change: (text: string) => void;
  /** Begins another draft, and leaves this one saved. A user's own file is saved at once. */
  begin: (text: string, from: "example" | "file") => void;
}

const ADDRESS = formatLink({ page: WRITE });

/** What the address names. Failing that, the latest assignment; failing that, the starter. */
function draftAtAddress(): Draft {
  const id = (history.state as { assignment?: string } | null)?.assignment;
  const assignment = readStored("sessionStorage", `assignment.${id}`);
  if (id && typeof assignment === "string") return { id, assignment };
  try {
    const saved = parseLink(location.hash).params?.saved;
    if (saved) return resume(linkedEntry(saved, holdsAssignment));
  } catch (error) {
    tellRefusal("This link could not be opened.", error);
  }
  const [latest] = entriesThat(holdsAssignment);
  return latest ? resume(latest) : { id: newId(), assignment: starter };
}

function save({ id, assignment }: Draft): void {
  if (!saveWork(id, { assignment })) warnUnsaved("Use Save to keep a copy.");
}

export function useDraft(): Drafting {
  const [draft, setDraft] = useState(draftAtAddress);
  const { id } = draft;
  useEffect(() => onNavigate(() => isWriting(location.hash) && setDraft(draftAtAddress())), []);
  useEffect(() => {
    writeStored("sessionStorage", `assignment.${draft.id}`, draft.assignment);
  }, [draft]);
  useEffect(() => history.replaceState({ assignment: id }, "", ADDRESS), [id]);
  const change = useCallback(
    (assignment: string) => {
      setDraft({ id, assignment });
      save({ id, assignment });
    },
    [id],
  );
  const begin: Drafting["begin"] = (assignment, from) => {
    const same = entriesThat(holdsAssignment).find(
      ({ content }) => content.assignment === assignment,
    );
    const begun = same ? resume(same) : { id: newId(), assignment };
    if (!same && from === "file") save(begun);
    history.pushState(null, "", ADDRESS);
    setDraft(begun);
  };
  return { draft, change, begin };
}
