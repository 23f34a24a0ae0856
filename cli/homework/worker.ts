// Marks links on a thread of its own, so that a trap costs one row and not the sheet.
import { parentPort, workerData } from "node:worker_threads";
import { markLink } from "../../web/src/client/homework/mark.ts";
import type { Assignment } from "../../web/src/client/protocol/index.ts";
import { openCore } from "../package.ts";

const core = await openCore();
parentPort?.on("message", ({ id, link }: { id: string; link: string }) => {
  parentPort?.postMessage(markLink(core, workerData as Assignment, id, link));
});
