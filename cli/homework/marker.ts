import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Core } from "../../web/src/client/core.ts";
import type { Marker } from "../../web/src/client/homework/gradebook.ts";
import { type Mark, ownerOf } from "../../web/src/client/homework/mark.ts";
import type { Assignment } from "../../web/src/client/protocol/index.ts";
import { GRADE_WORKER } from "../package.ts";

export function openMarker(core: Core, assignment: Assignment): Marker & { close(): void } {
  let worker: Worker | undefined;
  const close = (): void => {
    void worker?.terminate();
    worker = undefined;
  };
  async function markLink(id: string, link: string): Promise<Mark> {
    worker ??= new Worker(GRADE_WORKER, { workerData: assignment });
    worker.postMessage({ id, link });
    try {
      return (await once(worker, "message"))[0] as Mark;
    } catch (error) {
      // After a trap the core's memory cannot be trusted.
      close();
      throw error;
    }
  }
  return { markLink, close, ownerOf: async (link) => ownerOf(core, link) };
}
