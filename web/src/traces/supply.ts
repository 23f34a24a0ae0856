import { createStore, type StoreApi } from "zustand/vanilla";
import { describePlace, InputError } from "../client/problem.ts";
import type { Problem, TraceLine } from "../client/protocol/index.ts";
import type { Connection } from "../worker/connection.ts";
import { TraceJob } from "./job.ts";
import { BUNDLED_TRACES, findTrace } from "./library.ts";

/** The trace that a run is waiting for, and why. */
export type Wait = { line: TraceLine } & (
  { why: "reading"; done: number } | { why: "missing" | "cancelled" | "refused" }
);

/** Gets the traces that a script names into a worker, which must happen before it loads the script. */
export class TraceSupply {
  readonly store: StoreApi<{ wait: Wait | null }> = createStore(() => ({
    wait: null as Wait | null,
  }));
  readonly #connection: Connection;
  #job: TraceJob | null = null;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Gives what stops the script from running, if anything does. */
  async provide(script: string): Promise<Problem[]> {
    this.#show(null);
    await this.#connection.call((core) => core.shelf.keepOnly(script));
    for (;;) {
      const lines = await this.#connection.call((core) => core.shelf.lines(script));
      const line = lines.find(({ supplied }) => !supplied);
      if (!line) return [];
      const problem = await this.#read(line);
      if (problem)
        return [{ ...problem, site: { in: "script", line: line.line, column: 1 }, remedy: {} }];
    }
  }

  cancel(): void {
    this.#job?.close();
  }

  /** Stops reading a trace that the newest script no longer runs. */
  follow(script: string): void {
    const { wait } = this.store.getState();
    if (!wait || script.includes(wait.line.command)) return;
    this.cancel();
    this.#show(null);
  }

  async #read(line: TraceLine): Promise<Pick<Problem, "cause" | "fix"> | null> {
    const { name, options } = line.reference;
    const job = (this.#job = new TraceJob(this.#connection));
    const onProgress = (done: number): void => this.#show({ line, why: "reading", done });
    try {
      onProgress(0);
      const file = await findTrace(line.reference);
      if (!file) {
        this.#show({ line, why: "missing" });
        const fix = `Choose or drop the file, or name a bundled trace: ${BUNDLED_TRACES.join(", ")}.`;
        return { cause: `This browser does not have the trace ${name}.`, fix };
      }
      const reading = await job.read(file, options, onProgress);
      if (!reading) {
        this.#show({ line, why: "cancelled" });
        return {
          cause: `Reading ${name} was cancelled.`,
          fix: "Read it again, or remove the line.",
        };
      }
      if (reading.problem) throw new InputError([reading.problem]);
      await job.supply(line.reference);
      this.#show(null);
      return null;
    } catch (error) {
      const problem = error instanceof InputError ? error.problems[0] : undefined;
      this.#show(problem ? { line, why: "refused" } : null);
      if (!problem) throw error;
      return {
        cause: `${describePlace(problem.site, { name })}: ${problem.cause}`,
        fix: problem.fix,
      };
    } finally {
      job.close();
    }
  }

  #show(wait: Wait | null): void {
    this.store.setState({ wait });
  }
}
