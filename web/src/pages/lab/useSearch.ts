import { useEffect, useState } from "react";
import type {
  Problem,
  Scenario,
  SearchOptions,
  SearchReport,
} from "../../client/protocol/index.ts";
import { problemsIn } from "../../ui/useResult.ts";
import { Connection } from "../../worker/connection.ts";

export interface SearchRequest {
  scenario: Scenario;
  options: SearchOptions;
}

export interface Searching {
  report: SearchReport | null;
  problems: Problem[];
  isRunning: boolean;
  /** Keeps what has been found so far. */
  cancel: () => void;
}

interface Progress {
  of: SearchRequest | null;
  report?: SearchReport;
  problems?: Problem[];
}

/** The latest search to end, so that a return from its lesson need not repeat it. */
let remembered: { key: string; report: SearchReport } | null = null;

const keyOf = ({ scenario, options }: SearchRequest): string =>
  JSON.stringify([scenario.preset, scenario.seed, Object.entries(scenario.set).sort(), options]);

/** Runs the finder on a worker of its own. */
export function useSearch(request: SearchRequest | null): Searching {
  const [progress, setProgress] = useState<Progress>({ of: null });
  const [cancelled, setCancelled] = useState<SearchRequest | null>(null);
  const wanted = request === cancelled ? null : request;
  useEffect(() => {
    if (!wanted) return;
    const [connection, current] = [new Connection(() => undefined), new AbortController()];
    const run = async (): Promise<void> => {
      const key = keyOf(wanted);
      if (remembered?.key === key) return setProgress({ of: wanted, report: remembered.report });
      await connection.call((core) => core.lab.begin(wanted.scenario, wanted.options));
      while (!current.signal.aborted) {
        const report = await connection.call((core) => core.lab.advance());
        if (report) setProgress({ of: wanted, report });
        if (report?.state === "running") continue;
        if (report && !wanted.options.game) remembered = { key, report };
        return;
      }
    };
    void run()
      .catch(
        (error: unknown) =>
          current.signal.aborted || setProgress({ of: wanted, problems: problemsIn(error) }),
      )
      .finally(() => connection.close());
    return () => {
      current.abort();
      connection.close();
    };
  }, [wanted]);
  const { report = null, problems = [] } = progress.of === request ? progress : {};
  const isRunning =
    wanted !== null && problems.length === 0 && (report?.state ?? "running") === "running";
  return { report, problems, isRunning, cancel: () => setCancelled(request) };
}
