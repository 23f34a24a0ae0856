import { Copy } from "lucide-react";
import { type ReactElement, useRef, useState } from "react";
import { Button } from "../../ui/Button.tsx";
import { copyText } from "../../ui/clipboard.ts";

/** The link stays in view, as plain HTTP has no clipboard and a browser may deny it. */
export function CopyLink({ link }: { link: string }): ReactElement {
  const field = useRef<HTMLInputElement>(null);
  const [note, setNote] = useState("");
  const copy = async (): Promise<void> => {
    if (await copyText(link)) {
      setNote("Copied.");
    } else {
      field.current?.select();
      setNote("The link is selected: copy it yourself.");
    }
  };
  return (
    <div className="homework-link">
      <input
        ref={field}
        aria-label="Link"
        readOnly
        value={link}
        onFocus={(event) => event.target.select()}
      />
      <Button tone="primary" icon={Copy} onClick={() => void copy()}>
        Copy
      </Button>
      <p className="muted" role="status">
        {note}
      </p>
    </div>
  );
}
