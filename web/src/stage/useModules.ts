// The engines' parts are most of the stage's code, and a first visit shows none of them.
import { useEffect } from "react";
import { create } from "zustand";
import type { Frame } from "../client/protocol/index.ts";
import { tellUnfetched, useOpened } from "../ui/later.tsx";
import { attacker } from "./parts/attacker.ts";
import { caches } from "./parts/caches.ts";
import { controller } from "./parts/controller.ts";
import { core } from "./parts/core.ts";
import { memory } from "./parts/memory.ts";
import type { StageModule } from "./parts/part.ts";

/** What every machine has, by its field of `StageView`, in the registry's order. */
const BASIC: Partial<Record<keyof Frame["stage"], StageModule>> = {
  cores: core,
  caches,
  controller,
  attacker,
  memory,
};
const BASIC_MODULES = Object.values(BASIC);

const useAll = create<readonly StageModule[] | null>(() => null);

/** The modules that draw a frame, or null while they are being fetched. */
export function useModules({ stage }: Frame): readonly StageModule[] | null {
  const all = useAll();
  const isBasic = Object.entries(stage).every(([field, view]) => view === null || field in BASIC);
  const wantsAll = useOpened() || !isBasic;
  useEffect(() => {
    if (!wantsAll) return;
    import("./parts/registry.ts").then(
      ({ MODULES }) => useAll.setState(MODULES, true),
      tellUnfetched,
    );
  }, [wantsAll]);
  return isBasic ? BASIC_MODULES : all;
}
