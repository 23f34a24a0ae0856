// The traces of the study that is open: those that it lacks, and those that the user brings.
import { FileUp } from "lucide-react";
import { type ReactElement, useCallback } from "react";
import { InputError } from "../../client/problem.ts";
import type { Catalog, Study } from "../../client/protocol/index.ts";
import type { Plan } from "../../client/study/plan.ts";
import { changeScripts, scriptsIn } from "../../client/study/scripts.ts";
import { newId } from "../../saved/entry.ts";
import { desk } from "../../sweep/desk.ts";
import { useGiven } from "../../traces/library.ts";
import { chooseTraces } from "../../traces/offer.ts";
import { OfferedTraces } from "../../traces/OfferedTraces.tsx";
import { wantedBy } from "../../traces/wanted.ts";
import { Button } from "../../ui/Button.tsx";
import { useResult } from "../../ui/useResult.ts";
import { openInNewEntry } from "./work/address.ts";
import { edit, useDraft } from "./work/draft.ts";
import { comparesTraces, withTrace } from "./work/trace.ts";

const scriptsOf = ({ runs }: Plan): string[] => runs.map(({ scenario }) => scenario.script);

/** The scripts that its points run or, while it is refused, those that it writes. */
export async function scriptsToRun(study: Study): Promise<string[]> {
  const written = scriptsIn(study);
  if (!written.some((script) => script.includes("{"))) return written;
  try {
    return scriptsOf(await desk.call<Plan>((core) => core.studies.plan(study)));
  } catch (error) {
    if (error instanceof InputError) return written;
    throw error;
  }
}

/** Goes on in a copy, so that the study stays in the saved work with its own script. */
function branch(changed: Study, title: string): void {
  const { draft } = useDraft.getState();
  if (!draft) return;
  openInNewEntry({ id: newId(), study: draft.study, text: draft.text });
  edit({ ...changed, scenario: { ...changed.scenario, title } });
}

export function BroughtTraces({
  study,
  catalog,
}: {
  study: Study;
  catalog: Catalog;
}): ReactElement {
  return (
    <OfferedTraces
      scenario={study.scenario}
      scripts={useCallback(() => scriptsToRun(study), [study])}
      written={scriptsIn(study)}
      compares={comparesTraces(study)}
      takesAwaited
      onNew={(trace) => {
        const changed = withTrace(study, trace, catalog);
        if (trace.placement === "alone") branch(changed, trace.reference.name);
        else edit(changed);
      }}
      onRewrite={(rewrite) => {
        if (scriptsIn(study).some((script) => rewrite(script) !== script))
          edit(changeScripts(study, rewrite));
      }}
    />
  );
}

export function MissingTraces({ plan }: { plan: Plan }): ReactElement {
  const given = useGiven();
  const { value = [] } = useResult(
    useCallback(() => (void given, wantedBy(desk, scriptsOf(plan))), [plan, given]),
  );
  return (
    <>
      {value
        .filter(({ missing }) => missing)
        .map(({ name, id, lines }) => (
          <div key={`${id} ${name}`} className="note" data-verdict="warning">
            <span role="status">
              This study needs the trace file <strong>{name}</strong>. Choose it, or drop it here.
            </span>
            <Button tone="primary" icon={FileUp} onClick={() => chooseTraces(lines[0]?.reference)}>
              Choose the file…
            </Button>
          </div>
        ))}
    </>
  );
}
