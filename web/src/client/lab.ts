// What the lab asks of the core, bound to one, for a worker to offer.
import type { Core, Search } from "./core.ts";
import type { Scenario, SearchOptions, SearchReport } from "./protocol/index.ts";
import { runScenario } from "./run.ts";

/** A fraction of a second's work. */
const SLICE_MOVES = 5_000;

export const COST_WORKLOAD = "workload uniform count=2000 writes=30%";

export interface Costs {
  /** Requests to memory, and run time, as multiples of those with no protection. */
  traffic: number;
  slowdown: number;
  /** Joules for a drain with every line dirty or with the write queue full, whichever is more. */
  battery: number;
}

export interface LabService {
  /** Ends any search that is under way. */
  begin(scenario: Scenario, options: SearchOptions): void;
  advance(): SearchReport | null;
  costs(scenario: Scenario): Costs;
}

function costs(core: Core, scenario: Scenario): Costs {
  const measure = (script: string, changes = {}): Partial<Record<string, number>> =>
    runScenario(core, {
      ...scenario,
      script,
      set: { ...scenario.set, fidelity: "timing", ...changes },
    }).metrics;
  const bare = {
    "memory.cipher": "none",
    "memory.access": "none",
    "drain.scheme": "none",
    "storage.protection": "none",
  };
  const [own, base] = [measure(COST_WORKLOAD), measure(COST_WORKLOAD, bare)];
  const ratio = (key: string): number => (own[key] ?? 0) / (base[key] ?? 1);
  const drains = ["crash", "after 2 us crash\nflush all"].map(
    (cut) =>
      measure(`fill sparse\n${cut}`, { "drain.battery": "unlimited" })["drain.energy_j"] ?? 0,
  );
  return {
    traffic: ratio("memory.requests"),
    slowdown: ratio("time_ns"),
    battery: Math.max(...drains),
  };
}

export function labService(core: Core): LabService {
  let search: Search | null = null;
  return {
    begin(scenario, options) {
      search?.free();
      search = null;
      search = core.search(scenario, options);
    },
    advance: () => search?.advance(SLICE_MOVES) ?? null,
    costs: (scenario) => costs(core, scenario),
  };
}
