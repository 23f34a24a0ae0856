import { BookOpen, Presentation, SunMoon } from "lucide-react";
import { lazy, type ReactElement, type ReactNode, Suspense, use } from "react";
import { formatLink, HOME, MANUAL, manualLink } from "../client/link.ts";
import { UpdateButton } from "../offline/UpdateButton.tsx";
import { PRESENT } from "../present/present.ts";
import type { MakeLink } from "../present/sharing.tsx";
import { IconButton } from "../ui/Button.tsx";
import { laterMenu } from "../ui/later.tsx";
import { useCurrentPage } from "../ui/route.ts";
import { useShortcuts } from "../ui/shortcuts.ts";
import { useView } from "../ui/view.ts";
import { PagesContext } from "./pages.ts";
import "./header.css";

const ShowBar = lazy(() => import("../present/ShowBar.tsx"));
const PresentMenu = laterMenu(async () => (await import("../present/PresentMenu.tsx")).PresentMenu);
const ThemeMenu = laterMenu(async () => (await import("../ui/ThemeMenu.tsx")).ThemeMenu);

interface AppHeaderProps {
  children?: ReactNode;
  /** A page with a stage gives this, and gets the Present menu. */
  makeLink?: MakeLink;
  /** The page's own tools while it is presented. */
  showTools?: ReactNode;
}

/** The name, the pages and the theme, with the page's own tools between them. */
export function AppHeader({ children, makeLink, showTools }: AppHeaderProps): ReactElement {
  const current = useCurrentPage();
  const view = useView();
  useShortcuts(makeLink && view === "page" ? [PRESENT] : []);
  if (view !== "page") {
    return (
      <Suspense>
        <ShowBar view={view} makeLink={makeLink}>
          {showTools}
        </ShowBar>
      </Suspense>
    );
  }
  const listed = use(PagesContext).filter(({ label }) => label);
  return (
    <header className="app-header">
      <a className="brand" href={formatLink({ page: HOME })}>
        <img src="./icon.svg" alt="" width={24} height={24} />
        Offchip
      </a>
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
      <UpdateButton />
      {makeLink && (
        <PresentMenu
          makeLink={makeLink}
          trigger={<IconButton icon={Presentation} label="Present" shortcut="P" />}
        />
      )}
      <a
        className="button"
        data-tone="quiet"
        data-square
        href={manualLink()}
        aria-label="Manual"
        title="Manual"
        aria-current={current === MANUAL ? "page" : undefined}
      >
        <BookOpen aria-hidden />
      </a>
      <ThemeMenu trigger={<IconButton icon={SunMoon} label="Theme" />} />
    </header>
  );
}
