// Running a scenario to its end in one go, for the command line, scripts and tests.
import type { Core, Simulation } from "./core.ts";
import { InputError, inputError } from "./problem.ts";
import type { Progress, Report } from "./protocol/index.ts";
import type { ScenarioInit } from "./scenario-init.ts";

// The engine optimises a function between calls to it, so one long call would stay slow.
const UNITS_PER_CALL = 10_000;

/** Advances until the script ends or a trace needs more input. A refused command throws. */
export function advanceToStop(simulation: Simulation): Progress {
  for (;;) {
    const progress = simulation.advance(UNITS_PER_CALL);
    if (progress.problem) throw new InputError([progress.problem]);
    if (progress.state !== "running") return progress;
  }
}

/** A failed `expect` is in the report; bad input throws `InputError`. */
export function runScenario(core: Core, scenario: ScenarioInit): Report {
  const simulation = core.load(scenario, { seekable: false });
  try {
    const { state, line } = advanceToStop(simulation);
    if (state === "starved") {
      const site = { in: "script", line, column: 1 } as const;
      throw inputError("This trace was not supplied.", "Supply the trace's file.", site);
    }
    const report = simulation.report();
    simulation.free();
    return report;
  } catch (error) {
    // After a trap the simulation is still borrowed, and freeing it would hide the real error.
    if (error instanceof InputError) simulation.free();
    throw error;
  }
}
