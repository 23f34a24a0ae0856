import { useEffect } from "react";

export interface Shortcut {
  /** As the key help shows them: "Space", "Shift+→", "Ctrl+Z". Ctrl stands for ⌘ too. */
  keys: string[];
  label: string;
  run: () => void;
}

const KEY_NAMES: Record<string, string> = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

function chordOf(event: KeyboardEvent): string {
  const isLetter = /^[a-z]$/i.test(event.key);
  const name = KEY_NAMES[event.key] ?? (isLetter ? event.key.toUpperCase() : event.key);
  // Shift is part of typing a sign such as "?", and which signs need it depends on the keyboard.
  const shift = event.shiftKey && (isLetter || event.key.length > 1);
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${shift ? "Shift+" : ""}${name}`;
}

/** True when the focused control has its own use for the key. */
function isTaken(chord: string, target: Element): boolean {
  if (target.closest("dialog, [role=dialog], [role=menu]")) return true;
  const isField = target.closest("input:not([type=range]), textarea") !== null;
  if (chord.startsWith("Ctrl+")) return isField && /\+[ZY]$/.test(chord);
  if (isField || target.closest("select, [contenteditable=true]")) return true;
  return chord === "Space" && target.closest("button, summary, [role=button]") !== null;
}

interface Reach {
  /** These keys come before any other use of them. */
  first?: boolean;
  /** These keys belong to a dialog that has no fields. */
  inDialog?: boolean;
}

export function useShortcuts(
  shortcuts: Shortcut[],
  { first = false, inDialog = false }: Reach = {},
): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || event.altKey) return;
      const chord = chordOf(event);
      const shortcut = shortcuts.find(({ keys }) => keys.includes(chord));
      const taken = !inDialog && event.target instanceof Element && isTaken(chord, event.target);
      if (!shortcut || taken) return;
      event.preventDefault();
      shortcut.run();
    };
    window.addEventListener("keydown", onKeyDown, first);
    return () => {
      window.removeEventListener("keydown", onKeyDown, first);
    };
  }, [shortcuts, first, inDialog]);
}
