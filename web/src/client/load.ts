// Starts the wasm module and wraps its JSON-in, JSON-out exports as a `Core`.
import init, * as wasm from "../../../core-wasm/pkg/offchip_core.js";
import { call, reply } from "./call.ts";
import type { Core, Simulation } from "./core.ts";
import { TRACES } from "./load-traces.ts";
import { type ScenarioInit, toScenario } from "./scenario-init.ts";

const json = (scenario: ScenarioInit): string => JSON.stringify(toScenario(scenario));

/**
 * Takes the module's bytes or its address. A thread has one instance, which later calls share, so
 * only a new worker or process recovers from a trap.
 */
export async function loadCore(module: BufferSource | URL | string): Promise<Core> {
  await init({ module_or_path: module });
  return {
    traces: TRACES,
    catalog: () => reply(() => wasm.catalog()),
    parseScenario: (text) => reply(() => wasm.parse_scenario(text)),
    printScenario: (scenario, text) => call(() => wasm.print_scenario(json(scenario), text)),
    parseStudy: (text) => reply(() => wasm.parse_study(text)),
    printStudy: (study, text) => call(() => wasm.print_study(JSON.stringify(study), text)),
    parsePaper: (text) => reply(() => wasm.parse_paper(text)),
    parseAssignment: (text) => reply(() => wasm.parse_assignment(text)),
    analyse: (scenario) => reply(() => wasm.analyse(json(scenario))),
    explain: (scenario, line) => reply(() => wasm.explain(json(scenario), line)),
    matrixTable: (title) => reply(() => wasm.matrix_table(title)),
    securityMatrix: (own = {}) => reply(() => wasm.security_matrix(JSON.stringify(own))),
    search(scenario, options) {
      const search = call(() => new wasm.Search(json(scenario), JSON.stringify(options)));
      return { advance: (moves) => reply(() => search.advance(moves)), free: () => search.free() };
    },
    game: (scenario, moves) => reply(() => wasm.game(json(scenario), JSON.stringify(moves))),
    pack: (text) => call(() => wasm.pack(text)),
    unpack: (packed) => call(() => wasm.unpack(packed)),
    load: (scenario, { seekable }) =>
      wrap(call(() => new wasm.Simulation(json(scenario), seekable))),
    heapBytes: () => wasm.heap_bytes(),
    bareCipherCalls: (pads, hashes) => wasm.bare_cipher_calls(pads, hashes),
  };
}

function wrap(simulation: wasm.Simulation): Simulation {
  return {
    advance: (units) => reply(() => simulation.advance(units)),
    report: () => reply(() => simulation.report()),
    overview: () => reply(() => simulation.overview()),
    frame: (step, selection, byKeys = false) =>
      reply(() => simulation.frame(step, JSON.stringify(selection), byKeys)),
    find: (kind, step, direction) =>
      call(() => simulation.find(JSON.stringify(kind), step, direction === "next")) ?? null,
    free: () => simulation.free(),
  };
}
