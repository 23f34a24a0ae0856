import { attacker } from "./attacker.ts";
import { caches } from "./caches.ts";
import { controller } from "./controller.ts";
import { core } from "./core.ts";
import { memory } from "./memory.ts";
import type { StageModule } from "./part.ts";

/** Everything that the stage can draw. Within a zone, parts stand in this order. */
export const MODULES: readonly StageModule[] = [
  core,
  caches,
  controller,
  // Off chip.
  attacker,
  memory,
];
