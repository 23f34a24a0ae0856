import { type Remote, wrap } from "comlink";
import { InputError } from "../client/problem.ts";
import { carryRefusals } from "./refusals.ts";
import type { Service, WorkerEntry } from "./worker.ts";

carryRefusals();

export type RemoteService = Remote<Service>;

/** The worker stopped before it answered. Its owner has been told, so callers may just give up. */
export class WorkerLost extends Error {}

interface Link {
  worker: Worker;
  service: Promise<RemoteService>;
  waiting: Set<(error: WorkerLost) => void>;
}

/** The page's end of one worker. It starts on the first call, and again on the first after a death. */
export class Connection {
  readonly #onDeath: (reason: string) => void;
  #link: Link | null = null;

  constructor(onDeath: (reason: string) => void) {
    this.#onDeath = onDeath;
  }

  /** Rejects with `InputError` for a refusal and with `WorkerLost` for anything else. */
  call<T>(request: (service: RemoteService) => Promise<T>): Promise<T> {
    const link = (this.#link ??= this.#start());
    return new Promise<T>((resolve, reject) => {
      link.waiting.add(reject);
      void link.service
        .then(request)
        .then(resolve, (error: unknown) => {
          // After a trap the core's memory cannot be trusted.
          if (error instanceof InputError) reject(error);
          else this.#die(link, error instanceof Error ? error.message : String(error));
        })
        .finally(() => link.waiting.delete(reject));
    });
  }

  close(): void {
    const link = this.#link;
    this.#link = null;
    link?.worker.terminate();
    link?.waiting.forEach((reject) => {
      reject(new WorkerLost("The simulator stopped."));
    });
  }

  #start(): Link {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const link: Link = { worker, service: wrap<WorkerEntry>(worker)(), waiting: new Set() };
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#die(link, event.message || "its code could not be fetched");
    });
    return link;
  }

  #die(link: Link, reason: string): void {
    if (link !== this.#link) return;
    this.close();
    this.#onDeath(reason);
  }
}

/** For work that nobody awaits: a lost worker is already being dealt with. */
export function inBackground(work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    if (!(error instanceof WorkerLost)) throw error;
  });
}
