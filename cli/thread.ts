import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** A worker thread that answers one question at a time. It starts when asked, also after a fault. */
export class Thread<Question, Answer> {
  readonly #script: string;
  readonly #workerData: unknown;
  #worker: Worker | undefined;

  constructor(script: string, workerData?: unknown) {
    this.#script = script;
    this.#workerData = workerData;
  }

  async ask(question: Question): Promise<Answer> {
    this.#worker ??= new Worker(this.#script, { workerData: this.#workerData });
    this.#worker.postMessage(question);
    try {
      return (await once(this.#worker, "message"))[0] as Answer;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }
}
