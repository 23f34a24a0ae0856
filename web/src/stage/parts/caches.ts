import { cachePanel } from "../shapes/slots.ts";
import type { Part, StageModule } from "./part.ts";

/** The data caches, each wired to the one before it. */
export const caches: StageModule = {
  parts: ({ frame: { stage } }) =>
    stage.caches.map((cache, level): Part => ({
      id: cache.part,
      zone: "compute",
      titles: [cache.label],
      share: { min: 44, grow: level === stage.caches.length - 1 ? 1 : 0.6 },
      link: { to: stage.caches[level - 1]?.part ?? "core" },
      draw: (box) => cachePanel(cache, box),
    })),
};
