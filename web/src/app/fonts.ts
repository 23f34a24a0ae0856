import { useOpened } from "../ui/later.tsx";

/** The fonts would share the line with the core, so they follow the first step unless they are stored. */
export function loadFonts(): void {
  // Without them the page is only plainer.
  const load = (): void => void import("../styles/fonts.css").catch(() => undefined);
  if (navigator.serviceWorker?.controller) load();
  else useOpened.subscribe(load);
}
