import { type ReactElement, Suspense, useEffect } from "react";
import { formatLink, HOME, WORKBENCH } from "../client/link.ts";
import { AppHeader } from "../header/AppHeader.tsx";
import { PagesContext } from "../header/pages.ts";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { markOpened } from "../ui/later.tsx";
import { NoticeStack } from "../ui/NoticeStack.tsx";
import { useCurrentPage } from "../ui/route.ts";
import { catchStrayDrops } from "../ui/stray-drop.ts";
import { PAGES } from "./pages.ts";

/** Each page draws its own `AppHeader`, so that it can add tools to it or do without. */
export function App(): ReactElement {
  const path = useCurrentPage();
  // The workbench says so itself, once its first step is on screen.
  useEffect(() => {
    if (path !== WORKBENCH) markOpened();
  }, [path]);
  useEffect(catchStrayDrops, []);
  const View = PAGES.find((page) => page.path === path)?.View ?? MissingPage;
  return (
    <PagesContext value={PAGES}>
      <ErrorBoundary key={path}>
        <Suspense fallback={<AppHeader />}>
          <View />
        </Suspense>
      </ErrorBoundary>
      <NoticeStack />
    </PagesContext>
  );
}

function MissingPage(): ReactElement {
  return (
    <>
      <AppHeader />
      <main className="placeholder">
        <h1>There is no page called “{useCurrentPage().slice(0, 40)}”</h1>
        <p>The link may have been cut short. Copy the whole of it again.</p>
        <a href={formatLink({ page: HOME })}>Go to the home page</a>
      </main>
    </>
  );
}
