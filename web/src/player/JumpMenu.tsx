import type { ReactElement } from "react";
import { useSession } from "../session/context.ts";
import type { Triggered } from "../ui/later.tsx";
import { Menu, MenuGroup, MenuItem } from "../ui/Menu.tsx";
import { jumpShortcuts } from "./keys.ts";

export function JumpMenu({ trigger }: Triggered): ReactElement {
  const session = useSession();
  return (
    <Menu trigger={trigger} align="end">
      {(["next", "previous"] as const).map((direction) => (
        <MenuGroup key={direction} label={direction === "next" ? "Forward" : "Back"}>
          {jumpShortcuts(session, direction).map(({ keys, label, run }) => (
            <MenuItem key={label} hint={<kbd>{keys[0]}</kbd>} onSelect={run}>
              {label}
            </MenuItem>
          ))}
        </MenuGroup>
      ))}
    </Menu>
  );
}
