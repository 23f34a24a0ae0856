import { InputError } from "../client/problem.ts";
import type { Scenario, TraceOptions, TraceReference } from "../client/protocol/index.ts";
import { type Connection, inBackground } from "../worker/connection.ts";
import type { Reading } from "../worker/shelf.ts";

let tickets = 0;

/** One reading of one file in a worker. It holds the records there until it is closed. */
export class TraceJob {
  readonly #connection: Connection;
  readonly #ticket = String(++tickets);
  #closed = false;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Null if it was closed on the way. */
  async read(
    file: Blob,
    options: TraceOptions,
    onProgress: (done: number) => void,
  ): Promise<Reading | null> {
    try {
      await this.#connection.call((core) => core.shelf.open(this.#ticket, file, options));
      return await this.#turns(onProgress);
    } catch (error) {
      const problem = error instanceof InputError ? error.problems[0] : undefined;
      if (problem) return { problem, preview: { header: [], rows: [], columns: [] } };
      // The records went with the worker, and closing would only start another.
      this.#closed = true;
      throw error;
    }
  }

  async #turns(onProgress: (done: number) => void): Promise<Reading | null> {
    for (;;) {
      const result = await this.#connection.call<number | Reading>((core) =>
        core.shelf.turn(this.#ticket),
      );
      if (this.#closed) return null;
      if (typeof result !== "number") return result;
      onProgress(result);
    }
  }

  mapping(scenario: Scenario): Promise<string | null> {
    return this.#connection.call((core) => core.shelf.mapping(this.#ticket, scenario));
  }

  supply(reference: TraceReference): Promise<void> {
    return this.#connection.call((core) => core.shelf.supply(this.#ticket, reference));
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    inBackground(this.#connection.call((core) => core.shelf.close(this.#ticket)));
  }
}
