import { Pencil, Trash2, Undo2 } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from "react";
import { Button, IconButton } from "../ui/Button.tsx";
import { warnUnsaved } from "../ui/storage.ts";
import { type Entry, type Kind, kindOf, linkToEntry, nameOf } from "./entry.ts";
import { onSavedChange, putEntry, removeEntry, renameEntry, savedWork } from "./store.ts";
import "./saved.css";

interface SavedListProps {
  /** Every kind, unless given. */
  kinds?: readonly Kind[];
  /** Makes it a section of a page. */
  heading?: string;
  /** Shown in its place while nothing is saved. */
  empty?: ReactNode;
  /** How many show until the rest are asked for. */
  most?: number;
  onOpen?: () => void;
}

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Saved work, newest first, to open, rename and delete. */
export function SavedList(props: SavedListProps): ReactNode {
  const { kinds, heading, empty, most = Infinity, onOpen } = props;
  const [saved, setSaved] = useState(savedWork);
  useEffect(() => onSavedChange(() => setSaved(savedWork())), []);
  // What was deleted keeps its row while the list is on screen, so that it can be brought back.
  const [deleted, setDeleted] = useState<Entry[]>([]);
  const [showsAll, setShowsAll] = useState(false);
  const gone = deleted.filter(({ id }) => !saved.some((entry) => entry.id === id));
  const entries = [...saved, ...gone]
    .filter(({ content }) => kinds?.includes(kindOf(content)) ?? true)
    .sort((a, b) => b.savedAt - a.savedAt || a.id.localeCompare(b.id));
  if (entries.length === 0) return empty;

  const remove = (entry: Entry): void => {
    setDeleted([...gone, entry]);
    removeEntry(entry.id);
  };
  return (
    <section className="saved" aria-label={heading}>
      {heading && <h2>{heading}</h2>}
      <ul className="panel">
        {entries.slice(0, showsAll ? Infinity : most).map((entry) => (
          <Row
            key={entry.id}
            {...{ entry, onOpen }}
            showsKind={kinds?.length !== 1}
            isGone={gone.includes(entry)}
            onDelete={() => remove(entry)}
          />
        ))}
      </ul>
      {!showsAll && entries.length > most && (
        <Button onClick={() => setShowsAll(true)}>Show all {entries.length}</Button>
      )}
    </section>
  );
}

interface RowProps {
  entry: Entry;
  showsKind: boolean;
  isGone: boolean;
  onOpen?: () => void;
  onDelete: () => void;
}

function Row({ entry, showsKind, isGone, onOpen, onDelete }: RowProps): ReactElement {
  const [isRenaming, setRenaming] = useState(false);
  const renameButton = useRef<HTMLButtonElement>(null);
  const name = nameOf(entry);
  const facts = [
    showsKind && kindOf(entry.content),
    entry.tweakOf && "tweaked example",
    entry.savedAt > 0 ? dateFormat.format(entry.savedAt) : "no date",
  ];
  const rename = (typed: string): void => {
    setRenaming(false);
    // To confirm an example's own title is to name it, which keeps it.
    if (typed && (typed !== name || entry.tweakOf)) renameEntry(entry.id, typed);
  };
  return (
    <li>
      <div className="saved-name">
        {isGone ? (
          <s>{name}</s>
        ) : isRenaming ? (
          <input
            aria-label="Name"
            defaultValue={name}
            ref={focusAll}
            onBlur={({ target }) => rename(target.value.trim())}
            onKeyDown={(event) => {
              if (event.key !== "Enter" && event.key !== "Escape") return;
              // Escape would also close a dialog around the list.
              event.preventDefault();
              if (event.key === "Escape") event.currentTarget.value = "";
              renameButton.current?.focus();
            }}
          />
        ) : (
          <a href={linkToEntry(entry)} onClick={onOpen}>
            {name}
          </a>
        )}
        <span className="muted">{isGone ? "deleted" : facts.filter(Boolean).join(" · ")}</span>
      </div>
      <IconButton
        ref={renameButton}
        icon={Pencil}
        label={`Rename ${name}`}
        disabled={isGone}
        onClick={() => setRenaming(true)}
      />
      <IconButton
        icon={isGone ? Undo2 : Trash2}
        label={`${isGone ? "Restore" : "Delete"} ${name}`}
        onClick={isGone ? () => putEntry(entry) || warnUnsaved() : onDelete}
      />
    </li>
  );
}

function focusAll(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}
