import type { ReactElement } from "react";
import { encode } from "uqr";
import { Dialog } from "../ui/Dialog.tsx";
import { formatNumber } from "../ui/format.ts";
import { BACK_KEYS, NEXT_KEYS } from "./clicker.tsx";
import { useShortcuts } from "../ui/shortcuts.ts";
import { LocalWarning } from "./LocalWarning.tsx";
import type { LinkDialogProps } from "./sharing.tsx";
import "./dialogs.css";

/** What the largest code holds at the lowest error correction, which keeps its squares biggest. */
const CAPACITY = 2_953;
const DENSE = 1_000;
/** The quiet zone that the standard asks for. */
const BORDER = 4;

export default function QrDialog({ link, title, onClose }: LinkDialogProps): ReactElement {
  useShortcuts([{ keys: ["Q", ...NEXT_KEYS, ...BACK_KEYS], label: "Close", run: onClose }], {
    inDialog: true,
  });
  return (
    <Dialog title={title} size="large" onClose={onClose}>
      <div className="dialog-body qr-body">
        {link.length > CAPACITY ? (
          <p role="alert">
            This link has {formatNumber(link.length)} characters, and a QR code holds{" "}
            {formatNumber(CAPACITY)}. Shorten the script, or put the link on your course page.
          </p>
        ) : (
          <>
            <QrCode text={link} />
            {link.length > DENSE && (
              <p className="muted">This link is long, so phones must be close to read it.</p>
            )}
            <LocalWarning link={link} />
          </>
        )}
      </div>
    </Dialog>
  );
}

function QrCode({ text }: { text: string }): ReactElement {
  const { data, size } = encode(text, { ecc: "L", border: BORDER });
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <svg
      className="qr-code"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label="QR code of this link"
    >
      <path d={squares.join("")} />
    </svg>
  );
}
