import { Check, Copy } from "lucide-react";
import { type ReactElement, useId, useRef, useState } from "react";
import { formatLink, parseLink } from "../client/link.ts";
import { Button } from "../ui/Button.tsx";
import { copyText } from "../ui/clipboard.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { inView } from "../ui/view.ts";
import { LocalWarning } from "./LocalWarning.tsx";
import type { LinkDialogProps } from "./sharing.tsx";
import { embedSnippet } from "./snippet.ts";
import "./dialogs.css";

export default function EmbedDialog({ link, title, onClose }: LinkDialogProps): ReactElement {
  const [fromHere, setFromHere] = useState(false);
  const parsed = parseLink(link);
  const start = fromHere
    ? link
    : formatLink({ ...parsed, at: undefined, step: undefined, selection: null }, link);
  const address = inView(start, "embed");
  return (
    <Dialog title="Embed in a page" onClose={onClose}>
      <div className="dialog-body embed-body">
        <Copyable
          label="HTML for a course page"
          name="HTML"
          text={embedSnippet(address, title)}
          rows={5}
        />
        <Copyable label="Address for slides that take one" name="address" text={address} rows={2} />
        {Boolean(parsed.at ?? parsed.step) && (
          <label>
            <input
              type="checkbox"
              checked={fromHere}
              onChange={(event) => setFromHere(event.target.checked)}
            />
            Start at this step
          </label>
        )}
        <LocalWarning link={link} />
      </div>
    </Dialog>
  );
}

interface CopyableProps {
  label: string;
  name: string;
  text: string;
  rows: number;
}

function Copyable({ label, name, text, rows }: CopyableProps): ReactElement {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [copied, setCopied] = useState<string | null>(null);
  const copy = async (): Promise<void> => {
    if (await copyText(text)) setCopied(text);
    // The text is made ready for the user's own Copy.
    else field.current?.focus();
  };
  return (
    <div className="copyable">
      <label htmlFor={id}>{label}</label>
      <Button icon={copied === text ? Check : Copy} aria-live="polite" onClick={() => void copy()}>
        {copied === text ? "Copied" : `Copy ${name}`}
      </Button>
      <textarea
        id={id}
        ref={field}
        readOnly
        rows={rows}
        value={text}
        onFocus={(event) => event.target.select()}
      />
    </div>
  );
}
