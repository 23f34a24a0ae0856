// The way back from the workbench to the lesson that it was opened from. It lasts as long as the tab.
import { readStored, writeStored } from "../ui/storage.ts";

const KEY = "lesson.left";

export function rememberLesson(title: string, fragment: string): void {
  writeStored("sessionStorage", KEY, { title, fragment });
}

/** The link to where the reader left the lesson of this title. */
export function wayBackTo(title: string): string | null {
  const left = readStored("sessionStorage", KEY) as { title?: unknown; fragment?: unknown } | null;
  const fragment = left?.title === title ? left.fragment : null;
  return typeof fragment === "string" && fragment.startsWith("#/") ? fragment : null;
}
