// The worker's entry: the core behind Comlink. `Connection` is its other end.
import { expose, proxy, type ProxyMarked } from "comlink";
import wasmUrl from "../../../core-wasm/pkg/offchip_core_bg.wasm?url";
import type { Core } from "../client/core.ts";
import type { HomeworkService } from "../client/homework/service.ts";
import type { LabService } from "../client/lab.ts";
import { loadCore } from "../client/load.ts";
import type { Scenario, ScenarioFile } from "../client/protocol/index.ts";
import type { StudyService } from "../client/study/service.ts";
import { type Deferred, onDemand } from "./on-demand.ts";
import { carryRefusals } from "./refusals.ts";
import { Runner } from "./runner.ts";
import { TraceShelf } from "./shelf.ts";

export interface Service extends Omit<Core, "load" | "traces" | "search"> {
  shelf: TraceShelf & ProxyMarked;
  studies: Deferred<StudyService>;
  homework: Deferred<HomeworkService>;
  lab: Deferred<LabService>;
  runner: Runner & ProxyMarked;
  packScenario(scenario: Scenario): Promise<string>;
  unpackScenario(packed: string): Promise<ScenarioFile>;
  hasOwnWords(script: string): Promise<boolean>;
}

async function start(): Promise<Service & ProxyMarked> {
  const core = await loadCore(wasmUrl);
  const phrasebook = onDemand(async () => {
    const [{ Phrasebook }, { NAMED_TEXTS }] = await Promise.all([
      import("../client/narration.ts"),
      import("../bundled/lessons.ts"),
    ]);
    return new Phrasebook(core, NAMED_TEXTS);
  });
  return proxy({
    ...core,
    shelf: proxy(new TraceShelf(core)),
    studies: onDemand(async () => (await import("../client/study/service.ts")).studyService(core)),
    homework: onDemand(async () =>
      (await import("../client/homework/service.ts")).homeworkService(core),
    ),
    lab: onDemand(async () => (await import("../client/lab.ts")).labService(core)),
    runner: proxy(new Runner(core)),
    packScenario: (scenario: Scenario) => phrasebook.pack(scenario),
    unpackScenario: (packed: string) => phrasebook.unpack(packed),
    hasOwnWords: (script: string) => phrasebook.hasOwnWords(script),
  });
}

export type WorkerEntry = typeof start;

carryRefusals();
expose(start);
