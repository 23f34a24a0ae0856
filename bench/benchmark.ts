// What a file in `benchmarks/` exports by default, and helpers to measure with.
import type { Core, Simulation } from "../web/src/client/core.ts";
import type { Scenario } from "../web/src/client/protocol/index.ts";
import { advanceToStop } from "../web/src/client/run.ts";

/** Column heading, with its unit, to value. */
export type Measurement = Record<string, number>;

export interface Benchmark {
  /** Says what is measured and on what, as it heads the table. */
  readonly title: string;
  /** Each runs in a fresh process, which gives it its own peak memory. */
  readonly cases: Record<string, (core: Core) => Measurement | Promise<Measurement>>;
}

/** Processor time, which other programs on the machine disturb less than they do the clock. */
export function secondsOf(action: () => unknown): number {
  const start = process.cpuUsage();
  action();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

export function scenarioOf(preset: string, script: string, set: Scenario["set"]): Scenario {
  return { title: "", preset, seed: "1", script, set };
}

/** Times a whole run and, apart from it, compiling the script and building the machine. The process's end frees the simulation. */
export function timeRun(
  core: Core,
  scenario: Scenario,
  { seekable = false } = {},
): { simulation: Simulation; steps: number; seconds: number; loadSeconds: number } {
  let simulation!: Simulation;
  const loadSeconds = secondsOf(() => (simulation = core.load(scenario, { seekable })));
  let steps = 0;
  const seconds = secondsOf(() => ({ steps } = advanceToStop(simulation)));
  return { simulation, steps, seconds, loadSeconds };
}

/** Each time's least over three rounds. A ratio of single runs is mostly the machine's noise. */
export function leastOfRounds<Name extends string>(
  round: () => Record<Name, number>,
): Record<Name, number> {
  const least = round();
  for (const times of [round(), round()]) {
    for (const name in least) least[name] = Math.min(least[name], times[name]);
  }
  return least;
}
