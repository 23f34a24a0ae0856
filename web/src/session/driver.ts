import { createStore, type StoreApi } from "zustand/vanilla";
import { stepAt } from "../client/position.ts";
import { InputError } from "../client/problem.ts";
import type { Place, Problem, Scenario } from "../client/protocol/index.ts";
import { TraceSupply } from "../traces/supply.ts";
import { type Connection, inBackground } from "../worker/connection.ts";
import { type Action, INITIAL_CONTROL, type Loaded, type LoadOptions, reduce } from "./reducer.ts";
import { INITIAL_STATE, isComputing, type Run, type SessionState } from "./state.ts";

const SUMMARY_EVERY_MS = 250;
/** A slice is sized by the units before it, so one can take far longer than it should. */
const STUCK_AFTER_MS = 4_000;

export type Connect = (onDeath: (reason: string) => void) => Connection;

/** Asks the worker for what the state lacks, and hands each answer to `reduce`. */
export class Driver {
  readonly store: StoreApi<SessionState> = createStore(() => INITIAL_STATE);
  readonly connection: Connection;
  readonly traces: TraceSupply;
  #control = INITIAL_CONTROL;

  constructor(connect: Connect) {
    this.connection = connect((reason) => this.#recover(reason));
    this.traces = new TraceSupply(this.connection);
  }

  get state(): SessionState {
    return this.store.getState();
  }

  /** True until the step that was last asked for is on screen. */
  protected get behind(): boolean {
    return this.#control.goal !== null || this.#control.drawing;
  }

  /** Runs a scenario. If it is refused, the last good run stays and `review` says why. */
  load(scenario: Scenario, options: LoadOptions = {}): void {
    this.#dispatch({ type: "load", scenario, options });
    this.traces.follow(scenario.script);
    inBackground(this.#switch());
  }

  /** Stops the first pass where it is. */
  cancel(): void {
    if (!isComputing(this.state)) return;
    this.#dispatch({ type: "cancel" });
    const stuck = setTimeout(() => this.#abandon(), STUCK_AFTER_MS);
    const answer = this.connection.call((core) => core.heapBytes());
    inBackground(answer.finally(() => clearTimeout(stuck)));
  }

  resume(): void {
    if (!this.state.run?.cancelled) return;
    inBackground(this.#control.loaded ? this.#firstPass() : this.#switch());
  }

  /** Starts again from the scenario, at the same place. */
  retry(): void {
    this.#dispatch({ type: "retry" });
    inBackground(this.#switch());
  }

  select(selection: Place | null): void {
    this.#dispatch({ type: "look", at: { selection } });
    inBackground(this.#draw());
  }

  setKeyed(keyed: boolean): void {
    this.#dispatch({ type: "look", at: { keyed } });
    inBackground(this.#draw());
  }

  /** Frees the worker. A later `load` starts another. */
  close(): void {
    this.#endWorker();
  }

  protected show(step: number): void {
    this.#dispatch({ type: "show", step });
    inBackground(this.#draw());
  }

  #dispatch(action: Action): void {
    const { view, control } = reduce(this.state, this.#control, action);
    // The store's listeners may dispatch in their turn, so it comes last.
    this.#control = { ...this.#control, ...control };
    if (view) this.store.setState(view);
  }

  /** Brings the worker to the newest scenario, one load at a time, skipping any that were overtaken. */
  async #switch(): Promise<void> {
    if (this.#control.switching) return;
    this.#dispatch({ type: "switching", isOn: true });
    try {
      const catalog = this.state.catalog ?? (await this.connection.call((core) => core.catalog()));
      this.#dispatch({ type: "connected", catalog });
      for (let tried = null; this.#control.wanted && this.#control.wanted !== tried;) {
        tried = this.#control.wanted;
        await this.#tryLoading(tried);
      }
    } finally {
      this.#dispatch({ type: "switching", isOn: false });
    }
    this.#dispatch({ type: "settled" });
  }

  async #tryLoading(scenario: Scenario): Promise<void> {
    const analysis = await this.connection.call((core) => core.analyse(scenario));
    if (scenario !== this.#control.wanted) return;
    let { problems } = analysis;
    if (problems.length === 0) problems = await this.traces.provide(scenario.script);
    if (scenario !== this.#control.wanted) return;
    if (problems.length === 0) problems = await this.#start({ scenario, lines: analysis.lines });
    const awaitsTrace = this.traces.store.getState().wait !== null;
    this.#dispatch({ type: "reviewed", review: { scenario, analysis, problems }, awaitsTrace });
    // After a restart, the last good run has to be brought back as well.
    const { run } = this.state;
    if (!run || this.#control.loaded || awaitsTrace) return;
    const missing = await this.traces.provide(run.scenario.script);
    if (missing.length === 0) await this.#start(run);
  }

  /** Gives the core's refusal, if there is one. */
  async #start({ scenario, lines }: Loaded): Promise<Problem[]> {
    const before = this.#control.loaded;
    this.#dispatch({ type: "holds", loaded: null });
    try {
      await this.connection.call((core) => core.runner.load(scenario));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#dispatch({ type: "holds", loaded: before });
      if (isComputing(this.state)) inBackground(this.#firstPass());
      return error.problems;
    }
    this.#dispatch({ type: "started", loaded: { scenario, lines } });
    inBackground(this.#firstPass());
    return [];
  }

  async #firstPass(): Promise<void> {
    this.#dispatch({ type: "pass" });
    const { loaded, pass } = this.#control;
    const isCurrent = (): boolean => loaded === this.#control.loaded && pass === this.#control.pass;
    let summary: Pick<Run, "overview" | "report"> | null = null;
    let due = 0;
    while (loaded && isCurrent()) {
      const progress = await this.connection.call((core) => core.runner.advance());
      const done = progress.state !== "running";
      if (!summary || done || this.#control.goal !== null || performance.now() > due) {
        summary = await this.connection.call((core) => core.runner.summary());
        due = performance.now() + SUMMARY_EVERY_MS;
      }
      if (!isCurrent()) return;
      await this.#publish({ ...summary, ...loaded, progress, cancelled: false });
      if (done) return;
    }
  }

  async #publish(run: Run): Promise<void> {
    const { loaded, goal } = this.#control;
    const target = goal && stepAt(goal, run);
    if (target === null && this.state.run?.scenario === run.scenario) {
      return this.#dispatch({ type: "advanced", run });
    }
    const step = target ?? (goal ? 0 : Math.min(this.state.step, run.progress.steps));
    const { selection, keyed } = this.state;
    const frame = await this.connection.call((core) => core.runner.frame(step, selection, keyed));
    if (loaded !== this.#control.loaded) return;
    this.#dispatch({ type: "arrived", run, frame, goal, isReached: target !== null });
    if (selection !== this.state.selection) await this.#draw();
  }

  /** Keeps one request in flight, so a fast scrub skips steps instead of queueing them. */
  async #draw(): Promise<void> {
    if (this.#control.drawing) return;
    this.#dispatch({ type: "drawing", isOn: true });
    try {
      for (;;) {
        const { loaded, goal } = this.#control;
        const { step, selection, run, keyed } = this.state;
        if (!loaded || loaded.scenario !== run?.scenario || step > run.progress.steps) return;
        if (goal !== null && step > 0) return;
        const frame = await this.connection.call((core) =>
          core.runner.frame(step, selection, keyed),
        );
        if (loaded !== this.#control.loaded) continue;
        this.#dispatch({ type: "drawn", frame });
        const now = this.state;
        if (step === now.step && selection === now.selection && keyed === now.keyed) return;
      }
    } finally {
      this.#dispatch({ type: "drawing", isOn: false });
    }
  }

  #endWorker(): void {
    this.#dispatch({ type: "close" });
    this.connection.close();
  }

  /** Ends a worker that is still busy with a cancelled run, and loads any scenario that waited for it. */
  #abandon(): void {
    this.#endWorker();
    if (this.#control.wanted !== this.state.run?.scenario) setTimeout(() => this.retry());
  }

  #recover(reason: string): void {
    const mayRestart = !this.#control.restarted;
    this.#dispatch({ type: "died", reason });
    // The calls that died with the worker unwind first.
    if (mayRestart) setTimeout(() => inBackground(this.#switch()));
  }
}
