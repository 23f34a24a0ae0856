import { CloudCheck, Code, Presentation, QrCode } from "lucide-react";
import type { ReactElement } from "react";
import { useOffline } from "../offline/offline.ts";
import { IconButton } from "../ui/Button.tsx";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { useShortcuts } from "../ui/shortcuts.ts";
import { setFullScreen, setView } from "../ui/view.ts";
import { type MakeLink, PictureItems, useLinkDialogs } from "./sharing.tsx";

function present(): void {
  setView("present");
  setFullScreen(true);
}

export const PRESENT = { keys: ["P"], label: "Present", run: present };
const SHORTCUTS = [PRESENT];

export function PresentMenu({ makeLink }: { makeLink: MakeLink }): ReactElement {
  const { open, dialog } = useLinkDialogs(makeLink);
  const stored = useOffline((state) => state.stored);
  useShortcuts(SHORTCUTS);
  return (
    <>
      <Menu trigger={<IconButton icon={Presentation} label="Present" shortcut="P" />} align="end">
        <MenuItem icon={Presentation} hint={<kbd>P</kbd>} onSelect={present}>
          Present full screen
        </MenuItem>
        <MenuItem icon={QrCode} onSelect={() => open("qr")}>
          Show a QR code
        </MenuItem>
        <MenuItem icon={Code} onSelect={() => open("embed")}>
          Embed in a page…
        </MenuItem>
        <PictureItems makeLink={makeLink} />
        {stored && (
          <p className="offline-note">
            <CloudCheck aria-hidden /> Ready to work offline
          </p>
        )}
      </Menu>
      {dialog}
    </>
  );
}
