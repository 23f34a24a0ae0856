import { useEffect, useState } from "react";
import type { Scenario, TraceOptions, TracePreview } from "../client/protocol/index.ts";
import { type Connection, WorkerLost } from "../worker/connection.ts";
import type { Reading } from "../worker/shelf.ts";
import { TraceJob } from "./job.ts";

export interface ReadingState {
  done: number;
  /** Null while the file is being read with the present options. */
  result: (Reading & { job: TraceJob; mapping: string | null }) | null;
  /** It outlives a change of options, so that the table does not blink. */
  preview: TracePreview | null;
}

const LOST: Reading = {
  preview: { header: [], rows: [], columns: [] },
  problem: {
    site: { in: "whole" },
    cause: "The simulator stopped while it read this file.",
    fix: "Close this and open the file again.",
    remedy: {},
  },
};

/** Reads a file, and again whenever the options change. Unmounting cancels. */
export function useReading(
  connection: Connection,
  file: Blob,
  options: TraceOptions,
  scenario: Scenario,
): ReadingState {
  const [state, setState] = useState<ReadingState & { options?: TraceOptions }>({
    done: 0,
    result: null,
    preview: null,
  });
  useEffect(() => {
    const job = new TraceJob(connection);
    let current = true;
    const finish = (reading: Reading, mapping: string | null): void => {
      if (!current) return;
      setState(({ preview }) => ({
        options,
        done: 1,
        result: { ...reading, job, mapping },
        preview: reading.preview.rows.length > 0 ? reading.preview : preview,
      }));
    };
    job
      .read(file, options, (done) =>
        setState(({ preview }) => ({ options, done, result: null, preview })),
      )
      .then(async (reading) => {
        if (reading) finish(reading, reading.summary ? await job.mapping(scenario) : null);
      })
      .catch((error: unknown) => {
        if (!(error instanceof WorkerLost)) throw error;
        finish(LOST, null);
      });
    return () => {
      current = false;
      job.close();
    };
  }, [connection, file, options, scenario]);
  return state.options === options ? state : { done: 0, result: null, preview: state.preview };
}
