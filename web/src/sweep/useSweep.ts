// Makes a list of runs on a pool of workers, and shows the results as they arrive.
import { startTransition, useEffect, useState } from "react";
import { InputError } from "../client/problem.ts";
import type { Run } from "../client/study/plan.ts";
import {
  type Lane,
  type Result,
  resultOfError,
  type Results,
  runPool,
} from "../client/study/results.ts";
import { useGiven } from "../traces/library.ts";
import { TraceSupply } from "../traces/supply.ts";
import { Connection, inBackground } from "../worker/connection.ts";
import { recall, remember } from "./memory.ts";
import { pinTraces } from "./pin.ts";

/** More runs than this wait to be asked for. */
const MOST_UNASKED = 500;
/** Each worker has a heap of its own, which a large cache fills. */
const MOST_LANES = 8;
const DRAW_EVERY_MS = 120;

export interface Sweep {
  readonly results: Results;
  readonly done: number;
  readonly total: number;
  readonly running: boolean;
  start(): void;
  cancel(): void;
}

function openLane(pin: (run: Run) => Run | null): Lane {
  let death = "";
  const connection = new Connection((reason) => (death = reason));
  const traces = new TraceSupply(connection);
  async function run(planned: Run): Promise<Result> {
    const { scenario } = pin(planned) ?? planned;
    try {
      const problems = await traces.provide(scenario.script);
      if (problems.length > 0) throw new InputError(problems);
      return await connection.call<Result>((core) => core.studies.run(scenario));
    } catch (error) {
      return resultOfError(error instanceof InputError ? error : death || error);
    }
  }
  return {
    run,
    close() {
      traces.cancel();
      connection.close();
    },
  };
}

/** After a cancel, changed runs wait for `start` too. */
export function useSweep(wanted: readonly Run[]): Sweep {
  // A new plan for the same runs, as after a change of title, must not interrupt them.
  const [runs, setRuns] = useState(wanted);
  if (runs.length !== wanted.length || runs.some(({ key }, index) => key !== wanted[index]?.key))
    setRuns(wanted);
  const [order, setOrder] = useState<{ go: boolean; runs?: readonly Run[] }>({ go: true });
  const given = useGiven();
  const [state, setState] = useState({
    given,
    runs: null as typeof runs | null,
    results: new Map() as Results,
    running: false,
  });

  useEffect(() => {
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let flush = (): void => undefined;
    async function sweep(): Promise<void> {
      const pin = await pinTraces(runs);
      const known = new Map(await recall(runs.flatMap((run) => pin(run) ?? [])));
      const results = new Map<string, Result>();
      for (const run of runs) {
        const result = known.get(pin(run)?.key ?? "");
        if (result) results.set(run.key, result);
      }
      if (stop.signal.aborted) return;
      const left = runs.filter(({ key }) => !results.has(key));
      const go = order.go && (left.length <= MOST_UNASKED || order.runs === runs);
      const show = (running: boolean): void => {
        clearTimeout(timer);
        timer = undefined;
        // As a transition, many charts are drawn in slices between frames.
        startTransition(() => setState({ given, runs, results: new Map(results), running }));
      };
      if (!go)
        return setState((old) => ({
          given,
          runs,
          // A new file may have replaced the one that an old result came from.
          results: new Map([...(old.given === given ? old.results : []), ...results]),
          running: false,
        }));
      show(left.length > 0);
      flush = (): void => show(false);
      const onResult = (run: Run, result: Result): void => {
        const pinned = pin(run);
        if (pinned) remember(pinned, result);
        results.set(run.key, result);
        // A chart of thousands of points takes longer to draw than some of them take to run.
        timer ??= setTimeout(show, DRAW_EVERY_MS + runs.length / 4, true);
      };
      const lanes = Math.min(navigator.hardwareConcurrency || 2, MOST_LANES);
      await runPool(left, { lanes, openLane: () => openLane(pin), onResult, signal: stop.signal });
      if (!stop.signal.aborted) flush();
    }
    inBackground(sweep());
    return () => {
      stop.abort();
      flush();
    };
  }, [runs, order, given]);

  return {
    results: state.results,
    done: runs.filter(({ key }) => state.results.has(key)).length,
    total: runs.length,
    running: state.runs === runs && state.given === given ? state.running : order.go,
    start: () => setOrder({ go: true, runs }),
    cancel: () => setOrder({ go: false }),
  };
}
