// A line that names a trace without its id may mean another file tomorrow. A run is therefore made,
// and remembered, with the id of the file that it reads.
import { rewriteTraces, traceKey } from "../client/bring.ts";
import type { Run } from "../client/study/plan.ts";
import { wantedBy } from "../traces/wanted.ts";
import { desk } from "./desk.ts";

/** The same runs, each with its traces' ids in its script and its key. Null where a file is missing. */
export async function pinTraces(runs: readonly Run[]): Promise<(run: Run) => Run | null> {
  const scripts = new Set(runs.map(({ scenario }) => scenario.script));
  const wanted = await wantedBy(desk, scripts);
  const loose = wanted
    .filter(({ id, missing }) => id !== null || missing)
    .flatMap(({ id, lines }) => lines.map((line) => ({ id, line })))
    .filter(({ line }) => !line.reference.id);
  if (loose.length === 0) return (run) => run;
  const ids = new Map(loose.map(({ id, line }) => [traceKey(line.reference), id]));
  const pinned = new Map<string, { script: string; read: (string | null)[] }>();
  for (const script of scripts) {
    const lines = await desk.call((core) => core.shelf.lines(script));
    pinned.set(script, {
      script: rewriteTraces(script, lines, (old) => ({
        ...old,
        id: ids.get(traceKey(old)) ?? old.id,
      })),
      read: lines
        .map(({ reference }) => ids.get(traceKey(reference)))
        .filter((id) => id !== undefined),
    });
  }
  return ({ key, scenario }) => {
    const { script = scenario.script, read = [] } = pinned.get(scenario.script) ?? {};
    return read.includes(null)
      ? null
      : { key: key + read.join(), scenario: { ...scenario, script } };
  };
}
