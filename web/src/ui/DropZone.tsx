import { FileUp } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import "./drop-zone.css";

/** Takes the files that are dropped anywhere on the page, the editor included. */
export function DropZone({ onDrop }: { onDrop: (files: File[]) => void }): ReactElement | null {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "dragenter") setDepth((entered) => entered + 1);
      if (event.type === "dragleave") setDepth((entered) => entered - 1);
      if (event.type !== "drop") return;
      setDepth(0);
      onDrop([...event.dataTransfer.files]);
    };
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, [onDrop]);
  if (depth <= 0) return null;
  return (
    <div className="drop-zone">
      <FileUp aria-hidden />
      Drop the file to open it
    </div>
  );
}
