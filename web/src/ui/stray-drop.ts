import { notify } from "./notices.ts";

/**
 * On a page with no `DropZone`, the browser would show a dropped file in the site's place.
 * Returns the function that stops it.
 */
export function catchStrayDrops(): () => void {
  const listening = new AbortController();
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type !== "drop") return;
    notify({
      tone: "remark",
      title: "This page opens no files.",
      detail: "Drop a trace or a scenario on the workbench, and a study on Studies.",
    });
  };
  // A zone listens on the window, and so comes first.
  for (const type of ["dragover", "drop"] as const)
    document.addEventListener(type, onDrag, { capture: true, signal: listening.signal });
  return () => listening.abort();
}
