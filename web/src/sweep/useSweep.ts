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
import { TraceSupply } from "../traces/supply.ts";
import { Connection } from "../worker/connection.ts";
import { recall, remember } from "./memory.ts";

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

function openLane(): Lane {
  let death = "";
  const connection = new Connection((reason) => (death = reason));
  const traces = new TraceSupply(connection);
  async function run({ scenario }: Run): Promise<Result> {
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
  const [state, setState] = useState({
    runs: null as typeof runs | null,
    results: new Map() as Results,
    running: false,
  });

  useEffect(() => {
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let flush = (): void => undefined;
    async function sweep(): Promise<void> {
      const results = new Map(await recall(runs));
      if (stop.signal.aborted) return;
      const left = runs.filter(({ key }) => !results.has(key));
      const go = order.go && (left.length <= MOST_UNASKED || order.runs === runs);
      const show = (running: boolean): void => {
        clearTimeout(timer);
        timer = undefined;
        // As a transition, many charts are drawn in slices between frames.
        startTransition(() => setState({ runs, results: new Map(results), running }));
      };
      if (!go)
        return setState((old) => ({
          runs,
          results: new Map([...old.results, ...results]),
          running: false,
        }));
      show(left.length > 0);
      flush = (): void => show(false);
      const onResult = (run: Run, result: Result): void => {
        remember(run, result);
        results.set(run.key, result);
        // A chart of thousands of points takes longer to draw than some of them take to run.
        timer ??= setTimeout(show, DRAW_EVERY_MS + runs.length / 4, true);
      };
      const lanes = Math.min(navigator.hardwareConcurrency || 2, MOST_LANES);
      await runPool(left, { lanes, openLane, onResult, signal: stop.signal });
      if (!stop.signal.aborted) flush();
    }
    void sweep();
    return () => {
      stop.abort();
      flush();
    };
  }, [runs, order]);

  return {
    results: state.results,
    done: runs.filter(({ key }) => state.results.has(key)).length,
    total: runs.length,
    running: state.runs === runs ? state.running : order.go,
    start: () => setOrder({ go: true, runs }),
    cancel: () => setOrder({ go: false }),
  };
}
