import type { Core } from "../../web/src/client/core.ts";
import type { Scenario } from "../../web/src/client/protocol/index.ts";
import { type Benchmark, type Measurement, scenarioOf, secondsOf, timeRun } from "../benchmark.ts";
import { blockTrace, dramTrace, type MemoryPattern, memoryTrace } from "../inputs.ts";

const MEMORY_REQUESTS = 4_000_000;
const DRAM_REQUESTS = 2_000_000;
const BLOCK_REQUESTS = 1_000_000;

// The SC-64 design of the Morphable Counters simulator, as docs/validation.md compares it.
const SPLIT_COUNTERS = {
  "memory.size": "16 GiB",
  "memory.protection": "sc-64",
  "memory.mac.place": "ecc",
  "cache.levels": "1",
  "cache.metadata.unified": "true",
  "cache.metadata.size": "128 KiB",
};

// DRAMsim3's DDR4_8Gb_x8_3200.ini, with the trace's cycles on the memory clock.
const ONE_CHANNEL = {
  "memory.protection": "none",
  "memory.channels": "1",
  "core.frequency": "1587.3 MHz",
};

// As near as the settings come to MQSim's default drive.
const MQSIM_DRIVE = {
  "drive.encryption": "none",
  "drive.size": "476 GiB",
  "drive.page.size": "8 KiB",
  "drive.flash.packages": "32",
  "drive.flash.block_pages": "256",
  "drive.flash.reserved": "7%",
  "drive.flash.read": "75 µs",
  "drive.flash.program": "750 µs",
  "drive.flash.erase": "3.8 ms",
  "drive.flash.transfer": "25 µs",
  "drive.buffer.size": "256 MiB",
  "drive.buffer.read": "320 ns",
  "drive.buffer.write": "320 ns",
};

function measure(
  core: Core,
  text: string,
  preset: string,
  set: Scenario["set"],
  options = "",
): Measurement {
  const file = Buffer.from(text);
  const reader = core.traces.read({});
  let records = 0;
  const reading = secondsOf(() => {
    reader.push(file);
    ({ records } = reader.finish());
  });
  reader.supply({ name: "input", options: {}, id: null });
  const { seconds } = timeRun(core, scenarioOf(preset, `trace input ${options}`, set));
  return { "requests/s": records / seconds, "with reading": records / (reading + seconds) };
}

const memory = (pattern: MemoryPattern) => (core: Core) =>
  measure(core, memoryTrace(pattern, MEMORY_REQUESTS), "horus", SPLIT_COUNTERS, "pages=random");

const ddr4 = (pattern: MemoryPattern, gap: number) => (core: Core) =>
  measure(core, dramTrace(pattern, gap, DRAM_REQUESTS), "server", ONE_CHANNEL);

export default {
  title: "The traces on which docs/speed.md compares other simulators, in timing",
  cases: {
    "memory, streams": memory("streams"),
    "memory, random": memory("random"),
    "DDR4, stream, every 8 cycles": ddr4("streams", 8),
    "DDR4, random, every 8 cycles": ddr4("random", 8),
    "DDR4, random, saturated": ddr4("random", 0),
    flash: (core) => measure(core, blockTrace(BLOCK_REQUESTS), "fessd", MQSIM_DRIVE),
  },
} satisfies Benchmark;
