// How any page is shown: `?view=present` or `?view=embed` before the fragment. Pages rewrite only
// the fragment, so the view outlasts their links and none of them has to carry it.
import { create } from "zustand";
import { onNavigate } from "./route.ts";

export type View = "page" | "present" | "embed";

function viewInAddress(): View {
  const named = new URLSearchParams(location.search).get("view");
  return named === "present" || named === "embed" ? named : "page";
}

export const useView = create<View>(viewInAddress);

/** The same address, to be shown in another view. */
export function inView(address: string, view: View): string {
  const url = new URL(address, location.href);
  if (view === "page") url.searchParams.delete("view");
  else url.searchParams.set("view", view);
  return url.href;
}

function applyView(): void {
  const view = viewInAddress();
  if (useView.getState() === "present" && view !== "present") setFullScreen(false);
  document.documentElement.dataset.view = view;
  useView.setState(view, true);
}

export function followView(): void {
  applyView();
  onNavigate(applyView);
}

export function setView(view: View): void {
  history.replaceState(history.state, "", inView(location.href, view));
  applyView();
}

/** A browser may refuse, and the view then fills its window instead. */
export function setFullScreen(on: boolean): void {
  if (!document.fullscreenEnabled || on === Boolean(document.fullscreenElement)) return;
  const change = on ? document.documentElement.requestFullscreen() : document.exitFullscreen();
  change.catch(() => undefined);
}
