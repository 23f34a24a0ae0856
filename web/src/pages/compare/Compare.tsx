import { lazy, type ReactElement, useSyncExternalStore } from "react";
import { DropZone } from "../../ui/DropZone.tsx";
import { onNavigate } from "../../ui/route.ts";
import { inBackground } from "../../worker/connection.ts";
import { dropFiles } from "./files.ts";
import { Gallery } from "./Gallery.tsx";

const SideBySide = lazy(() => import("./SideBySide.tsx"));

function subpage(): "gallery" | "matrix" | "comparison" {
  if (/^#\/compare\/?$/.test(location.hash)) return "gallery";
  return /^#\/compare\/matrix\b/.test(location.hash) ? "matrix" : "comparison";
}

const onDrop = (files: File[]): void =>
  inBackground(dropFiles(files, () => subpage() === "comparison"));

export default function Compare(): ReactElement {
  const shown = useSyncExternalStore(onNavigate, subpage);
  return (
    <>
      {shown === "comparison" ? <SideBySide /> : <Gallery matrixOnly={shown === "matrix"} />}
      <DropZone onDrop={onDrop} />
    </>
  );
}
