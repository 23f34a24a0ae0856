import { useSyncExternalStore } from "react";
import { HOME, WORKBENCH } from "../client/link.ts";

/** The page that the address names. Unlike `parseLink`, this also reads a damaged link. */
export function currentPage(): string {
  const isBare = /^#?\/?$/.test(location.hash) && !new URLSearchParams(location.search).has("view");
  return isBare ? HOME : (/^#\/([^/?]+)/.exec(location.hash)?.[1] ?? WORKBENCH);
}

/** Calls back on Back, Forward, a followed link and a pasted one. */
export function onNavigate(listener: () => void): () => void {
  window.addEventListener("popstate", listener);
  return () => window.removeEventListener("popstate", listener);
}

export function useCurrentPage(): string {
  return useSyncExternalStore(onNavigate, currentPage);
}
