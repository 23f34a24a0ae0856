// Wraps the wasm module's trace exports as `Traces`.
import * as wasm from "../../../core-wasm/pkg/offchip_core.js";
import { call, reply } from "./call.ts";
import type { TraceReader, Traces } from "./traces.ts";

export const TRACES: Traces = {
  choices: () => reply(() => wasm.trace_choices()),
  lines: (script) => reply(() => wasm.trace_lines(script)),
  read: (options, hold) => wrap(call(() => new wasm.TraceFile(JSON.stringify(options), hold))),
  keepOnly: (script) => wasm.keep_only_traces(script),
};

function wrap(file: wasm.TraceFile): TraceReader {
  return {
    push: (bytes) => call(() => file.push(bytes)),
    finish: () => reply(() => file.finish()),
    preview: () => reply(() => file.preview()),
    mapping: (scenario) => call(() => file.mapping(JSON.stringify(scenario))),
    supply: (reference) => call(() => file.supply(JSON.stringify(reference))),
    rewind: () => call(() => file.rewind()),
    free: () => file.free(),
  };
}
