// The worker's entry: the core behind Comlink. `Connection` is its other end.
import { expose, proxy, type ProxyMarked } from "comlink";
import wasmUrl from "../../../core-wasm/pkg/offchip_core_bg.wasm?url";
import { LESSON_TEXTS } from "../bundled/lessons.ts";
import type { Core } from "../client/core.ts";
import { type HomeworkService, homeworkService } from "../client/homework/service.ts";
import { loadCore } from "../client/load.ts";
import { Phrasebook } from "../client/narration.ts";
import type { Scenario, ScenarioFile } from "../client/protocol/index.ts";
import { type StudyService, studyService } from "../client/study/service.ts";
import { carryRefusals } from "./refusals.ts";
import { Runner } from "./runner.ts";
import { TraceShelf } from "./shelf.ts";

export interface Service extends Omit<Core, "load" | "traces"> {
  shelf: TraceShelf & ProxyMarked;
  studies: StudyService & ProxyMarked;
  homework: HomeworkService & ProxyMarked;
  runner: Runner & ProxyMarked;
  packScenario(scenario: Scenario): string;
  unpackScenario(packed: string): ScenarioFile;
}

async function start(): Promise<Service & ProxyMarked> {
  const core = await loadCore(wasmUrl);
  const phrasebook = new Phrasebook(core, LESSON_TEXTS.values());
  return proxy({
    ...core,
    shelf: proxy(new TraceShelf(core)),
    studies: proxy(studyService(core)),
    homework: proxy(homeworkService(core)),
    runner: proxy(new Runner(core)),
    packScenario: (scenario: Scenario) => phrasebook.pack(scenario),
    unpackScenario: (packed: string) => phrasebook.unpack(packed),
  });
}

export type WorkerEntry = typeof start;

carryRefusals();
expose(start);
