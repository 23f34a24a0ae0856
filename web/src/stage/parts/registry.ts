import { attacker } from "./attacker.ts";
import { banks } from "./banks.ts";
import { caches } from "./caches.ts";
import { controller } from "./controller.ts";
import { core } from "./core.ts";
import { keys } from "./keys.ts";
import { drive } from "./drive/index.ts";
import { memory } from "./memory.ts";
import { owners } from "./owners.ts";
import { pages } from "./pages.ts";
import type { StageModule } from "./part.ts";
import { picture } from "./picture.tsx";
import { power } from "./power.tsx";
import { storage, storageHost } from "./storage/index.ts";
import { vms } from "./vms.ts";

/** Everything that the stage can draw. Within a zone, parts stand in this order. */
export const MODULES: readonly StageModule[] = [
  core,
  vms,
  storageHost,
  caches,
  controller,
  keys,
  // Off chip.
  attacker,
  memory,
  owners,
  banks,
  pages,
  power,
  drive,
  picture,
  storage,
];
