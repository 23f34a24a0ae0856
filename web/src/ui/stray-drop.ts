import { captureFileDrags } from "./file-drags.ts";
import { notify } from "./notices.ts";

/**
 * On a page with no `DropZone`, the browser would show a dropped file in the site's place.
 * Returns the function that stops it.
 */
export function catchStrayDrops(): () => void {
  // A zone listens on the window, and so comes first.
  return captureFileDrags(document, ["dragover", "drop"], (type) => {
    if (type !== "drop") return;
    notify({
      tone: "remark",
      title: "This page opens no files.",
      detail: "Drop a trace or a scenario on the workbench, and a study on Studies.",
    });
  });
}
