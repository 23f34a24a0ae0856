// Reading a trace file from disk, with progress on a terminal.
import { createReadStream, statSync } from "node:fs";
import type { TraceReader } from "../web/src/client/traces.ts";
import type { TraceSummary } from "../web/src/client/protocol/index.ts";
import { fileName, inFile } from "./files.ts";
import { ProgressLine } from "./progress.ts";

const SLICE_BYTES = 256 << 10;

export const TRACE_OPTIONS = {
  format: { value: "NAME", help: "The trace's format, if it is not to be detected" },
  unit: { value: "UNIT", help: "The unit of its time stamps: s, ms, us, 100ns, ns or cycles" },
  columns: { value: "ROLES", help: "What each column holds, such as time,op,offset,bytes" },
  enters: { value: "PLACE", help: "Where a memory trace enters: core or controller" },
  bad: { value: "WAY", help: "At a bad line, stop (the default) or skip" },
} as const;

/** Pushes a file into a reader, and yields the share that is done after each slice. */
export async function* feed(
  reader: TraceReader,
  path: string,
): AsyncGenerator<number, TraceSummary> {
  try {
    const size = path === "-" ? 0 : statSync(path).size;
    const slices =
      path === "-" ? process.stdin : createReadStream(path, { highWaterMark: SLICE_BYTES });
    let offset = 0;
    for await (const slice of slices as AsyncIterable<Buffer>) {
      reader.push(slice);
      offset += slice.length;
      yield offset / size;
    }
    return reader.finish();
  } catch (error) {
    throw inFile(fileName(path), error);
  }
}

export async function readWhole(reader: TraceReader, path: string): Promise<TraceSummary> {
  const progress = new ProgressLine();
  const feeding = feed(reader, path);
  try {
    for (;;) {
      const { done, value } = await feeding.next();
      if (done) return value;
      progress.show("Reading the trace", value);
    }
  } finally {
    progress.clear();
  }
}
