import { SunMoon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { formatLink } from "../client/link.ts";
import { IconButton } from "../ui/Button.tsx";
import { Menu, MenuChoice } from "../ui/Menu.tsx";
import { PAGES } from "./pages.ts";
import { useCurrentPage } from "./route.ts";
import { setTheme, THEMES, useTheme } from "./theme.ts";
import "./header.css";

/** The name, the pages and the theme, with the page's own tools between them. */
export function AppHeader({ children }: { children?: ReactNode }): ReactElement {
  const current = useCurrentPage();
  const theme = useTheme((state) => state.theme);
  const listed = PAGES.filter(({ label }) => label);
  return (
    <header className="app-header">
      <span className="brand">
        <img src="./icon.svg" alt="" width={24} height={24} />
        Offchip
      </span>
      {listed.length > 1 && (
        <nav aria-label="Pages">
          {listed.map(({ path, label }) => (
            <a
              key={path}
              href={formatLink({ page: path })}
              aria-current={path === current ? "page" : undefined}
            >
              {label}
            </a>
          ))}
        </nav>
      )}
      <div className="page-tools">{children}</div>
      <Menu trigger={<IconButton icon={SunMoon} label="Theme" />} align="end">
        <MenuChoice value={theme} options={THEMES} onChange={setTheme} />
      </Menu>
    </header>
  );
}
