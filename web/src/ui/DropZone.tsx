import { FileUp } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { captureFileDrags } from "./file-drags.ts";
import "./drop-zone.css";

/** Takes the files that are dropped anywhere on the page, the editor included. */
export function DropZone({ onDrop }: { onDrop: (files: File[]) => void }): ReactElement | null {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    return captureFileDrags(
      window,
      ["dragenter", "dragover", "dragleave", "drop"],
      (type, files) => {
        if (type === "dragenter") setDepth((entered) => entered + 1);
        if (type === "dragleave") setDepth((entered) => entered - 1);
        if (type !== "drop") return;
        setDepth(0);
        onDrop([...files]);
      },
    );
  }, [onDrop]);
  if (depth <= 0) return null;
  return (
    <div className="drop-zone">
      <FileUp aria-hidden />
      Drop the file to open it
    </div>
  );
}
