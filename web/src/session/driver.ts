import { createStore, type StoreApi } from "zustand/vanilla";
import { type Position, positionOf, stepAt } from "../client/position.ts";
import { InputError } from "../client/problem.ts";
import type { Place, Problem, Scenario } from "../client/protocol/index.ts";
import { TraceSupply } from "../traces/supply.ts";
import { Connection, inBackground } from "../worker/connection.ts";
import { INITIAL_STATE, isComputing, lastStep, type Run, type SessionState } from "./state.ts";

export interface LoadOptions {
  /** By default, the same point of the same script line as now. */
  at?: Position;
  /** By default the selection stays. */
  selection?: Place | null;
  /** By default playback carries on as it is. */
  play?: boolean;
}

const SUMMARY_EVERY_MS = 250;
/** A slice is sized by the units before it, so one can take far longer than it should. */
const STUCK_AFTER_MS = 4_000;

/** Keeps a worker and a store in step: loads scenarios, drives the first pass and fetches frames. */
export class Driver {
  readonly store: StoreApi<SessionState> = createStore(() => INITIAL_STATE);
  readonly connection = new Connection((reason) => this.#recover(reason));
  readonly traces = new TraceSupply(this.connection);

  #scenario: Scenario | null = null;
  /** Where to go in the scenario that is being loaded. It waits while the scenario is refused. */
  #pending: LoadOptions = {};
  #goal: Position | null = null;
  /** The scenario that the worker holds. Answers about any other are dropped. */
  #loaded: Pick<Run, "scenario" | "lines"> | null = null;
  #switching = false;
  #drawing = false;
  #passes = 0;
  #restarted = false;

  get state(): SessionState {
    return this.store.getState();
  }

  /** True until the step that was last asked for is on screen. */
  protected get behind(): boolean {
    return this.#goal !== null || this.#drawing;
  }

  /** Runs a scenario. If it is refused, the last good run stays and `review` says why. */
  load(scenario: Scenario, options: LoadOptions = {}): void {
    this.#scenario = scenario;
    this.traces.follow(scenario.script);
    this.#pending = { ...this.#pending, ...options };
    this.#restarted = false;
    inBackground(this.#switch());
  }

  /** Stops the first pass where it is. */
  cancel(): void {
    const { run } = this.state;
    if (!run || !isComputing(this.state)) return;
    this.#passes++;
    this.#goal = null;
    this.#set({ run: { ...run, cancelled: true }, arriving: false });
    const stuck = setTimeout(() => this.#abandon(), STUCK_AFTER_MS);
    const answer = this.connection.call((core) => core.heapBytes());
    inBackground(answer.finally(() => clearTimeout(stuck)));
  }

  resume(): void {
    if (this.state.run?.cancelled) inBackground(this.#loaded ? this.#firstPass() : this.#switch());
  }

  /** Starts again from the scenario, at the same place. */
  retry(): void {
    this.#restarted = false;
    inBackground(this.#switch());
  }

  select(selection: Place | null): void {
    this.#set({ selection });
    inBackground(this.#draw());
  }

  setKeyed(keyed: boolean): void {
    this.#set({ keyed });
    inBackground(this.#draw());
  }

  /** Frees the worker. A later `load` starts another. */
  close(): void {
    this.#endWorker();
  }

  protected show(step: number): void {
    this.#goal = null;
    this.#set({ step: Math.max(0, Math.min(step, lastStep(this.state))), arriving: false });
    inBackground(this.#draw());
  }

  /** Brings the worker to the newest scenario, one load at a time, skipping any that were overtaken. */
  async #switch(): Promise<void> {
    if (this.#switching) return;
    this.#switching = true;
    this.#set({ loading: true });
    try {
      const catalog = this.state.catalog ?? (await this.connection.call((core) => core.catalog()));
      this.#set({ catalog, fault: null });
      for (let tried = null; this.#scenario && this.#scenario !== tried;) {
        tried = this.#scenario;
        await this.#tryLoading(tried);
      }
    } finally {
      this.#switching = false;
    }
    // No run of a refused scenario will come, so the last good one takes the moves.
    if (this.state.review?.problems.length) this.#set({ loading: false });
  }

  async #tryLoading(scenario: Scenario): Promise<void> {
    const analysis = await this.connection.call((core) => core.analyse(scenario));
    if (scenario !== this.#scenario) return;
    let { problems } = analysis;
    if (problems.length === 0) problems = await this.traces.provide(scenario.script);
    if (scenario !== this.#scenario) return;
    if (problems.length === 0) problems = await this.#start({ scenario, lines: analysis.lines });
    this.#set({ review: { scenario, analysis, problems } });
    if (this.traces.store.getState().wait) this.#set({ playing: false });
    // After a restart, the last good run has to be brought back as well.
    const { run } = this.state;
    if (!run || this.#loaded || this.traces.store.getState().wait) return;
    const missing = await this.traces.provide(run.scenario.script);
    if (missing.length === 0) await this.#start(run);
  }

  /** Gives the core's refusal, if there is one. */
  async #start({ scenario, lines }: Pick<Run, "scenario" | "lines">): Promise<Problem[]> {
    const before = this.#loaded;
    this.#loaded = null;
    try {
      await this.connection.call((core) => core.runner.load(scenario));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#loaded = before;
      if (isComputing(this.state)) inBackground(this.#firstPass());
      return error.problems;
    }
    this.#loaded = { scenario, lines };
    this.#aim(scenario === this.#scenario);
    inBackground(this.#firstPass());
    return [];
  }

  #aim(isNewest: boolean): void {
    const { run, step, selection: selected, playing } = this.state;
    const { at, selection = selected, play = playing } = isNewest ? this.#pending : {};
    if (isNewest) this.#pending = {};
    this.#goal = at ?? this.#goal ?? (run ? positionOf(step, run) : { step: 0 });
    this.#set({ selection, playing: play, arriving: true });
  }

  async #firstPass(): Promise<void> {
    const loaded = this.#loaded;
    const pass = ++this.#passes;
    let summary: Pick<Run, "overview" | "report"> | null = null;
    let summarised = 0;
    while (loaded && loaded === this.#loaded) {
      const progress = await this.connection.call((core) => core.runner.advance());
      const done = progress.state !== "running";
      const due = done || this.#goal !== null || performance.now() > summarised + SUMMARY_EVERY_MS;
      if (!summary || due) {
        summary = await this.connection.call((core) => core.runner.summary());
        summarised = performance.now();
      }
      if (loaded !== this.#loaded || pass !== this.#passes) return;
      await this.#publish({ ...summary, ...loaded, progress, cancelled: false });
      if (done || pass !== this.#passes) return;
    }
  }

  /** A new run appears together with its first frame, so that the screen never mixes two runs. */
  async #publish(run: Run): Promise<void> {
    const loaded = this.#loaded;
    const goal = this.#goal;
    const target = goal && stepAt(goal, run);
    const isNew = this.state.run?.scenario !== run.scenario;
    if (target === null && !isNew) {
      this.#set({ run, loading: this.#switching });
      return;
    }
    const step = target ?? (goal ? 0 : Math.min(this.state.step, run.progress.steps));
    const { selection, keyed } = this.state;
    const frame = await this.connection.call((core) => core.runner.frame(step, selection, keyed));
    if (loaded !== this.#loaded) return;
    const loading = this.#switching;
    // The user has gone elsewhere meanwhile.
    if (!isNew && goal !== this.#goal) return this.#set({ run, loading });
    if (target !== null && goal === this.#goal) this.#goal = null;
    this.#set({ run, step, frame, loading, arriving: this.#goal !== null });
    if (selection !== this.state.selection) await this.#draw();
  }

  /** Keeps one request in flight, so a fast scrub skips steps instead of queueing them. */
  async #draw(): Promise<void> {
    if (this.#drawing) return;
    this.#drawing = true;
    try {
      for (;;) {
        const loaded = this.#loaded;
        const { step, selection, run, keyed } = this.state;
        if (!loaded || loaded.scenario !== run?.scenario || step > run.progress.steps) return;
        if (this.#goal !== null && step > 0) return;
        const frame = await this.connection.call((core) =>
          core.runner.frame(step, selection, keyed),
        );
        if (loaded !== this.#loaded) continue;
        this.#set({ frame });
        const now = this.state;
        if (step === now.step && selection === now.selection && keyed === now.keyed) return;
      }
    } finally {
      this.#drawing = false;
    }
  }

  #endWorker(): void {
    this.#set({ playing: false });
    this.#loaded = null;
    this.connection.close();
  }

  /** Ends a worker that is still busy with a cancelled run, and loads any scenario that waited for it. */
  #abandon(): void {
    this.#endWorker();
    if (this.#scenario !== this.state.run?.scenario) setTimeout(() => this.retry());
  }

  /** Restarts once by itself. A second death would only repeat, so it is shown instead. */
  #recover(reason: string): void {
    this.#loaded = null;
    if (this.#restarted) {
      this.#set({ fault: reason, playing: false, loading: false });
      return;
    }
    this.#restarted = true;
    this.#set({ loading: true });
    // The calls that died with the worker unwind first.
    setTimeout(() => {
      inBackground(this.#switch());
    });
  }

  #set(change: Partial<SessionState>): void {
    this.store.setState(change);
  }
}
