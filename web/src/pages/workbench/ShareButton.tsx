import { Link } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { formatNumber } from "../../ui/format.ts";
import { notify } from "../../ui/notices.ts";
import { useWorkspace } from "./work/context.ts";
import { attempt } from "./work/refusal.ts";
import { linkTo } from "./work/share.ts";

/** Chat programs begin to cut messages at about this length. */
const LONG_LINK = 2_000;

export function ShareButton(): ReactElement {
  const workspace = useWorkspace();
  const [uncopied, setUncopied] = useState<string | null>(null);

  const share = async (): Promise<void> => {
    workspace.session.pause();
    const link = await linkTo(workspace);
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      // Plain HTTP has no clipboard, and a browser may deny it.
      return setUncopied(link);
    }
    const detail =
      link.length > LONG_LINK
        ? `It has ${formatNumber(link.length)} characters, which some programs cut short.`
        : "It opens this scenario at this step.";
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
            <p className="muted">It opens this scenario at this step.</p>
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
