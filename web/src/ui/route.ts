import { useSyncExternalStore } from "react";
import { WORKBENCH } from "../client/link.ts";

/** The page that the address names. Unlike `parseLink`, this also reads a damaged link. */
export function currentPage(): string {
  return /^#\/([^/?]+)/.exec(location.hash)?.[1] ?? WORKBENCH;
}

/** Calls back on Back, Forward, a followed link and a pasted one. */
export function onNavigate(listener: () => void): () => void {
  window.addEventListener("popstate", listener);
  return () => window.removeEventListener("popstate", listener);
}

export function useCurrentPage(): string {
  return useSyncExternalStore(onNavigate, currentPage);
}
