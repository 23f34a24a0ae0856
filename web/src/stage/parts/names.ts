import type { Frame } from "../../client/protocol/index.ts";
import { PICTURES } from "../../client/pictures.ts";
import { drawDiagram } from "../layout/diagram.ts";
import { viewportFor } from "../layout/viewport.ts";
import { MODULES } from "./registry.ts";

/** Large enough that no part is folded away. */
const ROOMY = viewportFor({ width: 1600, height: 1000 });

/** Of each subject that can take the room, one part, so that nothing is missed for being folded. */
const VIEWS = [["root"], ["drive"], ["root", "drive"]];
/** These come onto the stage only in the course of a run. */
const LATECOMERS = ["picture"];
/** These come and go with the design, and one script is run on many designs. */
const OF_SOME_DESIGNS = [
  "aes",
  "hash",
  "root",
  "counter",
  "mac",
  "node",
  "counter-cache",
  "mac-cache",
  "tree-cache",
  "vault",
  "drain-registers",
];

/** The names that `show` can outline on this machine. */
export function partsOnStage(frame: Frame): string[] {
  const drawn = VIEWS.flatMap((watched) => {
    const { panels, cells } = drawDiagram(MODULES, frame, ROOMY, watched);
    return [...panels, ...cells].map(({ place }) => place.part);
  });
  return [...new Set([...drawn, ...PICTURES])];
}

/** Those of `names` that `show` will find nowhere in the run that `frame` is from. */
export function unknownParts(names: readonly string[], frame: Frame): string[] {
  const known = [...partsOnStage(frame), ...LATECOMERS, ...OF_SOME_DESIGNS];
  return names.filter((name) => !known.includes(name));
}
