import type { Core } from "../../web/src/client/core.ts";
import { type Mark, ownerOf } from "../../web/src/client/homework/mark.ts";
import type { Marker } from "../../web/src/client/homework/submission.ts";
import type { Assignment } from "../../web/src/client/protocol/index.ts";
import { GRADE_WORKER } from "../package.ts";
import { Thread } from "../thread.ts";

export function openMarker(core: Core, assignment: Assignment): Marker & { close(): void } {
  const thread = new Thread<{ id: string; link: string }, Mark>(GRADE_WORKER, assignment);
  return {
    markLink: (id, link) => thread.ask({ id, link }),
    ownerOf: async (link) => ownerOf(core, link),
    close: () => thread.close(),
  };
}
