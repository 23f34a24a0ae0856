type DragType = "dragenter" | "dragover" | "dragleave" | "drop";

/** Keeps drags of files from the browser and from all within `target`, until the result is called. */
export function captureFileDrags(
  target: GlobalEventHandlers,
  types: readonly DragType[],
  onDrag: (type: DragType, files: FileList) => void,
): () => void {
  const listening = new AbortController();
  for (const type of types) {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      onDrag(type, event.dataTransfer.files);
    };
    target.addEventListener(type, listener, { capture: true, signal: listening.signal });
  }
  return () => listening.abort();
}
