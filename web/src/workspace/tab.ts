import { create } from "zustand";
import type { Session } from "../session/session.ts";

export type Tab = "inspector" | "metrics" | "requests";

/** The open tab of the details panel. */
export const useTab = create<Tab>(() => "inspector");

export const showTab = (tab: Tab): void => useTab.setState(tab, true);

/** Whoever picks a part wants to see inside it. Returns the function that stops it. */
export function inspectSelection({ store }: Session, onSelect?: () => void): () => void {
  return store.subscribe(({ selection }, before) => {
    if (!selection || selection === before.selection) return;
    showTab("inspector");
    onSelect?.();
  });
}
