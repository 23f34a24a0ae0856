import type { ReactElement } from "react";
import { Dialog } from "../ui/Dialog.tsx";
import { SavedList } from "./SavedList.tsx";

export function SavedDialog({ onClose }: { onClose: () => void }): ReactElement {
  return (
    <Dialog title="Saved work" size="large" onClose={onClose}>
      <div className="dialog-body">
        <p className="muted">Whatever you edit is saved here, in this browser only.</p>
        <SavedList empty={<p>Nothing is saved yet.</p>} onOpen={onClose} />
      </div>
    </Dialog>
  );
}
