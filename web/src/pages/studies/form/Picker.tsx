import { Plus } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "../../../ui/Button.tsx";
import { Dialog } from "../../../ui/Dialog.tsx";
import { Prose } from "../../../ui/Prose.tsx";

export interface Pickable {
  readonly key: string;
  readonly label: string;
  readonly group: string;
  readonly help: string;
}

interface PickerProps {
  title: string;
  items: readonly Pickable[];
  /** An item made from what was typed, such as a formula. */
  typed?: (query: string) => Pickable | null;
  onPick(key: string): void;
}

/** A button that opens a list to search. */
export function PickButton({
  children,
  ...picker
}: PickerProps & { children?: ReactNode }): ReactElement {
  const [open, setOpen] = useState(false);
  const pick = (key: string): void => {
    setOpen(false);
    picker.onPick(key);
  };
  return (
    <>
      <Button
        tone={children ? "plain" : "quiet"}
        icon={children ? undefined : Plus}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {children ?? picker.title}
      </Button>
      {open && (
        <Dialog title={picker.title} onClose={() => setOpen(false)}>
          <PickList {...picker} onPick={pick} />
        </Dialog>
      )}
    </>
  );
}

function PickList({ items, typed, onPick }: PickerProps): ReactElement {
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  // A word in the name counts for more than one in the help.
  const tiers = [
    items.filter(({ key, label }) => [key, label.toLowerCase()].includes(words.join(" "))),
    items.filter(({ key, label }) => has(`${key} ${label}`)),
    items.filter(({ key, label, group, help }) => has(`${key} ${label} ${group} ${help}`)),
  ];
  const own = typed?.(query.trim());
  const found = [...new Set([...(own ? [own] : []), ...tiers.flat()])];
  return (
    <form
      className="picker"
      onSubmit={(event) => {
        event.preventDefault();
        if (found[0]) onPick(found[0].key);
      }}
    >
      <input
        role="searchbox"
        aria-label="Search"
        placeholder={typed ? "Search, or write a formula" : "Search"}
        data-autofocus
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <ul>
        {found.map(({ key, label, group, help }, index) => (
          <li key={key}>
            {group !== found[index - 1]?.group && <span className="eyebrow">{group}</span>}
            <button type="button" onClick={() => onPick(key)}>
              <strong>{label}</strong> <code>{key.startsWith(":") ? "" : key}</code>
              <span className="muted">
                <Prose text={help} />
              </span>
            </button>
          </li>
        ))}
        {found.length === 0 && <li className="muted">Nothing matches.</li>}
      </ul>
    </form>
  );
}
