import { create } from "zustand";
import { readStored, writeStored } from "../../ui/storage.ts";

const FOLDABLE = ["scenario", "details", "timeline"] as const;
type Foldable = (typeof FOLDABLE)[number];

interface Layout {
  folded: Foldable[];
  dialog: "keys" | "settings" | "design" | null;
  /** The part of the design that its dialog shows. */
  part: string;
}

export const useLayout = create<Layout>(() => {
  const stored = readStored("localStorage", "folded");
  const folded = FOLDABLE.filter((part) => Array.isArray(stored) && stored.includes(part));
  return { folded, dialog: null, part: "" };
});

export const useShown = (part: Foldable): boolean =>
  useLayout(({ folded }) => !folded.includes(part));

export function toggle(part: Foldable): void {
  const before = useLayout.getState().folded;
  const folded = FOLDABLE.filter((other) => before.includes(other) !== (other === part));
  useLayout.setState({ folded });
  writeStored("localStorage", "folded", folded);
}

export function unfold(part: Foldable): void {
  if (useLayout.getState().folded.includes(part)) toggle(part);
}

export function showDialog(dialog: Layout["dialog"]): void {
  useLayout.setState({ dialog });
}
