// The worker's side of reading traces.
import type { Core } from "../client/core.ts";
import { InputError, inputError } from "../client/problem.ts";
import type {
  Problem,
  Scenario,
  TraceChoices,
  TraceLine,
  TraceOptions,
  TracePreview,
  TraceReference,
  TraceSummary,
} from "../client/protocol/index.ts";
import type { TraceReader } from "../client/traces.ts";

export type Reading = { preview: TracePreview } & (
  { summary: TraceSummary; problem?: undefined } | { summary?: undefined; problem: Problem }
);

const SLICE_BYTES = 256 << 10;
/** Gzip can pack a thousand to one, so the clock is looked at more often than the file is read. */
const PUSH_BYTES = 4 << 10;
const TURN_MS = 50;

interface Job {
  reader: TraceReader;
  file: Blob;
  offset: number;
}

/** Reads files a turn at a time, so that the worker serves frames between turns. */
export class TraceShelf {
  readonly #core: Core;
  readonly #jobs = new Map<string, Job>();

  constructor(core: Core) {
    this.#core = core;
  }

  choices(): TraceChoices {
    return this.#core.traces.choices();
  }

  lines(script: string): TraceLine[] {
    return this.#core.traces.lines(script);
  }

  keepOnly(script: string): void {
    this.#core.traces.keepOnly(script);
  }

  open(ticket: string, file: Blob, options: TraceOptions): void {
    this.#jobs.set(ticket, { reader: this.#core.traces.read(options), file, offset: 0 });
  }

  /** The share of the file that has been read, or at its end the result. */
  async turn(ticket: string): Promise<number | Reading> {
    const deadline = performance.now() + TURN_MS;
    const job = this.#jobs.get(ticket);
    if (!job) return 0;
    const { reader, file } = job;
    try {
      while (job.offset < file.size) {
        const bytes = await sliceOf(file, job.offset);
        if (!this.#jobs.has(ticket)) return 0;
        for (let at = 0; at < bytes.length; at += PUSH_BYTES) {
          reader.push(bytes.subarray(at, at + PUSH_BYTES));
          job.offset += PUSH_BYTES;
          if (performance.now() > deadline) return Math.min(1, job.offset / file.size);
        }
      }
      return { summary: reader.finish(), preview: reader.preview() };
    } catch (error) {
      const problem = error instanceof InputError ? error.problems[0] : undefined;
      if (!problem) throw error;
      return this.#jobs.has(ticket) ? { problem, preview: reader.preview() } : 0;
    }
  }

  mapping(ticket: string, scenario: Scenario): string | null {
    return this.#jobs.get(ticket)?.reader.mapping(scenario) ?? null;
  }

  supply(ticket: string, reference: TraceReference): void {
    this.#jobs.get(ticket)?.reader.supply(reference);
  }

  close(ticket: string): void {
    this.#jobs.get(ticket)?.reader.free();
    this.#jobs.delete(ticket);
  }
}

async function sliceOf(file: Blob, offset: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.slice(offset, offset + SLICE_BYTES).arrayBuffer());
  } catch {
    throw inputError(
      "It cannot be read: it has changed or moved, or is a folder.",
      "Choose it again.",
    );
  }
}
