import { Link } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Button } from "./Button.tsx";
import { copyText } from "./clipboard.ts";
import { Dialog } from "./Dialog.tsx";
import { formatNumber } from "./format.ts";
import { notify } from "./notices.ts";
import { attempt } from "./refusal.ts";

/** Chat programs begin to cut messages at about this length. */
const LONG_LINK = 2_000;

interface ShareButtonProps {
  /** What the link opens, as in "this scenario at this step". */
  opens: string;
  makeLink: () => Promise<string>;
}

export function ShareButton({ opens, makeLink }: ShareButtonProps): ReactElement {
  const [uncopied, setUncopied] = useState<string | null>(null);

  const share = async (): Promise<void> => {
    const making = makeLink();
    const [link, copied] = await Promise.all([making, copyText(making)]);
    if (!copied) return setUncopied(link);
    const detail =
      link.length > LONG_LINK
        ? `It has ${formatNumber(link.length)} characters, which some programs cut short.`
        : `It opens ${opens}.`;
    notify({ tone: "remark", title: "Link copied.", detail });
  };

  return (
    <>
      <Button tone="primary" icon={Link} onClick={() => attempt("No link could be made.", share())}>
        Share
      </Button>
      {uncopied !== null && (
        <Dialog title="Copy this link" onClose={() => setUncopied(null)}>
          <div className="dialog-body">
            <p className="muted">It opens {opens}.</p>
            <input
              aria-label="Link"
              readOnly
              value={uncopied}
              data-autofocus
              onFocus={(event) => event.target.select()}
            />
          </div>
        </Dialog>
      )}
    </>
  );
}
