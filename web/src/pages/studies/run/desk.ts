// The worker that reads, plans and exports studies. It never runs one, so it answers at once.
import { useEffect, useState } from "react";
import { formatLink, WORKBENCH } from "../../../client/link.ts";
import { InputError } from "../../../client/problem.ts";
import type { Catalog, Problem, Scenario } from "../../../client/protocol/index.ts";
import { notify } from "../../../ui/notices.ts";
import { Connection, inBackground } from "../../../worker/connection.ts";
import { attempt } from "../../../ui/refusal.ts";

export const desk = new Connection((reason) =>
  notify({ tone: "error", title: "The simulator stopped.", detail: `${reason} Reload to go on.` }),
);

export interface Answer<Question, Value> {
  /** What was last answered, which lags behind what was last asked. */
  readonly asked?: Question;
  readonly value?: Value;
  readonly problems: readonly Problem[];
}

/** Asks again when `question` changes. `ask` must be the same function on every render. */
export function useAnswer<Question, Value>(
  ask: (question: Question) => Promise<Value>,
  question: Question,
  delayMs = 0,
): Answer<Question, Value> {
  const [answer, setAnswer] = useState<Answer<Question, Value>>({ problems: [] });
  useEffect(() => {
    let current = true;
    const answered = (value: Value): unknown =>
      current && setAnswer({ asked: question, value, problems: [] });
    const refused = (error: unknown): void => {
      if (!(error instanceof InputError)) throw error;
      if (current) setAnswer({ asked: question, problems: error.problems });
    };
    const timer = setTimeout(() => inBackground(ask(question).then(answered, refused)), delayMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [ask, question, delayMs]);
  return answer;
}

const askCatalog = (): Promise<Catalog> => desk.call((core) => core.catalog());

export const useCatalog = (): Catalog | undefined => useAnswer(askCatalog, null).value;

export function openInWorkbench(scenario: Scenario | undefined): void {
  if (!scenario) return;
  const packing = desk.call((core) => core.packScenario(scenario));
  const opened = packing.then((packed) => location.assign(formatLink({ page: WORKBENCH, packed })));
  attempt("This point could not be opened.", opened);
}
