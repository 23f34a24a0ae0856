import type { ReactElement } from "react";
import type { Triggered } from "./later.tsx";
import { Menu, MenuChoice } from "./Menu.tsx";
import { setTheme, THEMES, useTheme } from "./theme.ts";

export function ThemeMenu({ trigger }: Triggered): ReactElement {
  const theme = useTheme((state) => state.theme);
  return (
    <Menu trigger={trigger} align="end">
      <MenuChoice value={theme} options={THEMES} onChange={setTheme} />
    </Menu>
  );
}
