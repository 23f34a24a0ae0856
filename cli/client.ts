// The core as a Node script gets it.
import { readFileSync } from "node:fs";
import type { Core } from "../web/src/client/core.ts";
import { toScenario } from "../web/src/client/scenario-init.ts";
import { openCore as openBareCore } from "./package.ts";
import { bundledTraces } from "./trace-sources.ts";

function supplyBundled({ traces }: Core, script: string): void {
  for (const { reference, supplied } of traces.lines(script)) {
    const path = supplied || reference.id ? undefined : bundledTraces().get(reference.name);
    if (!path) continue;
    const reader = traces.read(reference.options);
    try {
      reader.push(readFileSync(path));
      reader.finish();
      reader.supply(reference);
    } finally {
      reader.free();
    }
  }
}

/** Starts the simulator: the same wasm that the page runs. It finds the bundled traces by itself. */
export async function openCore(): Promise<Core> {
  const core = await openBareCore();
  return {
    ...core,
    load(scenario, options) {
      supplyBundled(core, toScenario(scenario).script);
      return core.load(scenario, options);
    },
  };
}
