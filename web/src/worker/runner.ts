import type { Core, Simulation } from "../client/core.ts";
import type {
  EventKind,
  Frame,
  Overview,
  Place,
  Progress,
  Report,
  Scenario,
} from "../client/protocol/index.ts";

/** What is known of a run after a slice of its first pass. */
export interface RunStatus {
  progress: Progress;
  overview: Overview;
  report: Report;
}

export type Direction = "next" | "previous";

const SLICE_MS = 25;
const BATCH_MS = 4;
const FIRST_BATCH = 64;

/** Holds one simulation inside the worker, and runs it in slices short enough to serve frames between. */
export class Runner {
  readonly #core: Core;
  #simulation: Simulation | null = null;
  #batch = FIRST_BATCH;

  constructor(core: Core) {
    this.#core = core;
  }

  /** A refused scenario leaves the previous simulation in place. */
  load(scenario: Scenario): void {
    const simulation = this.#core.load(scenario, { seekable: true });
    this.#simulation?.free();
    this.#simulation = simulation;
    this.#batch = FIRST_BATCH;
  }

  advance(): Progress {
    const deadline = performance.now() + SLICE_MS;
    for (;;) {
      const started = performance.now();
      const progress = this.#loaded().advance(this.#batch);
      const now = performance.now();
      // Units differ a thousandfold in cost, so the batch follows the clock.
      this.#batch = now - started < BATCH_MS ? this.#batch * 2 : Math.ceil(this.#batch / 2);
      if (progress.state !== "running" || now >= deadline) return progress;
    }
  }

  summary(): Omit<RunStatus, "progress"> {
    return { overview: this.#loaded().overview(), report: this.#loaded().report() };
  }

  frame(step: number, selection: Place | null, byKeys = false): Frame {
    return this.#loaded().frame(step, selection, byKeys);
  }

  find(kind: EventKind, step: number, direction: Direction): number | null {
    return this.#loaded().find(kind, step, direction);
  }

  #loaded(): Simulation {
    if (!this.#simulation) throw new Error("No scenario is loaded.");
    return this.#simulation;
  }
}
