import { SunMoon } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "./Button.tsx";
import { Menu, MenuChoice } from "./Menu.tsx";
import { setTheme, THEMES, useTheme } from "./theme.ts";

export function ThemeMenu(): ReactElement {
  const theme = useTheme((state) => state.theme);
  return (
    <Menu trigger={<IconButton icon={SunMoon} label="Theme" />} align="end">
      <MenuChoice value={theme} options={THEMES} onChange={setTheme} />
    </Menu>
  );
}
