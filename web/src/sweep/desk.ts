// The worker that reads, plans and exports studies. It never runs one, so it answers at once.
import { useCallback } from "react";
import { formatLink, STUDIES, WORKBENCH } from "../client/link.ts";
import type { Catalog, Scenario, Study } from "../client/protocol/index.ts";
import { notify } from "../ui/notices.ts";
import { attempt } from "../ui/refusal.ts";
import { type Result, useResult } from "../ui/useResult.ts";
import { Connection } from "../worker/connection.ts";

export const desk = new Connection((reason) =>
  notify({
    tone: "error",
    lasting: true,
    title: "The simulator stopped.",
    detail: `${reason} Reload to go on.`,
  }),
);

/** Asks again when `question` changes. `ask` must be the same function on every render. */
export function useAnswer<Question, Value>(
  ask: (question: Question) => Promise<Value>,
  question: Question,
  delayMs = 0,
): Result<Value> {
  return useResult(
    useCallback(() => ask(question), [ask, question]),
    delayMs,
  );
}

const askCatalog = (): Promise<Catalog> => desk.call((core) => core.catalog());

export const useCatalog = (): Catalog | undefined => useAnswer(askCatalog, null).value;

/** Opens a run at its end, where its metrics are those of the chart. */
export function openInWorkbench(scenario: Scenario | undefined): void {
  if (!scenario) return;
  const packing = desk.call((core) => core.packScenario(scenario));
  const opened = packing.then((packed) =>
    location.assign(formatLink({ page: WORKBENCH, packed, at: "end" })),
  );
  attempt("This point could not be opened.", opened);
}

export async function linkTo(study: Study): Promise<string> {
  const packed = await desk.call(async (core) => core.pack(await core.printStudy(study)));
  return formatLink({ page: STUDIES, packed }, location.href);
}
