import type { Frame } from "../../client/protocol/index.ts";
import { drawDiagram } from "../layout/diagram.ts";
import { viewportFor } from "../layout/viewport.ts";
import { MODULES } from "./registry.ts";

/** Large enough that no part is folded away. */
const ROOMY = viewportFor({ width: 1600, height: 1000 });

/** The names that `show` can outline on this machine. */
export function partsOnStage(frame: Frame): string[] {
  const { panels, cells } = drawDiagram(MODULES, frame, ROOMY);
  return [...new Set([...panels, ...cells].map(({ place }) => place.part))];
}
