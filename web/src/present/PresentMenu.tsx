import { CloudCheck, Code, Presentation, QrCode } from "lucide-react";
import type { ReactElement } from "react";
import { useOffline } from "../offline/offline.ts";
import type { Triggered } from "../ui/later.tsx";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { PRESENT } from "./present.ts";
import { type MakeLink, PictureItems, useLinkDialogs } from "./sharing.tsx";

export function PresentMenu({
  trigger,
  makeLink,
}: Triggered & { makeLink: MakeLink }): ReactElement {
  const { open, dialog } = useLinkDialogs(makeLink);
  const stored = useOffline((state) => state.stored);
  return (
    <>
      <Menu trigger={trigger} align="end">
        <MenuItem icon={Presentation} hint={<kbd>P</kbd>} onSelect={PRESENT.run}>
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
