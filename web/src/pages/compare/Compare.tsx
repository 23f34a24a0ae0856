import { lazy, type ReactElement, useSyncExternalStore } from "react";
import { onNavigate } from "../../ui/route.ts";
import { Gallery } from "./Gallery.tsx";

const SideBySide = lazy(() => import("./SideBySide.tsx"));

function subpage(): "gallery" | "matrix" | "comparison" {
  if (/^#\/compare\/?$/.test(location.hash)) return "gallery";
  return /^#\/compare\/matrix\b/.test(location.hash) ? "matrix" : "comparison";
}

export default function Compare(): ReactElement {
  const shown = useSyncExternalStore(onNavigate, subpage);
  return shown === "comparison" ? <SideBySide /> : <Gallery matrixOnly={shown === "matrix"} />;
}
