// One study: what it varies on the left, and what came of it on the right.
import { type ReactElement, useMemo, useState } from "react";
import { LiveChart } from "../../charts/LiveChart.tsx";
import { InputError } from "../../client/problem.ts";
import type { Catalog, Problem, Study } from "../../client/protocol/index.ts";
import { type ChartData, chartData } from "../../client/study/chart.ts";
import type { Findings } from "../../client/study/export.ts";
import type { Plan, Run } from "../../client/study/plan.ts";
import { desk, openInWorkbench, useAnswer } from "../../sweep/desk.ts";
import { Troubles, Values } from "../../sweep/Details.tsx";
import { ExportMenu } from "../../sweep/ExportMenu.tsx";
import { SweepBar } from "../../sweep/SweepBar.tsx";
import { type Sweep, useSweep } from "../../sweep/useSweep.ts";
import { Button } from "../../ui/Button.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { ChartForm } from "./form/ChartForm.tsx";
import { FileEditor, useTypedFile } from "./form/FileEditor.tsx";
import { StudyForm } from "./form/StudyForm.tsx";
import { MissingTraces } from "./Traces.tsx";
import { type Draft, dropMistake } from "./work/draft.ts";

const PLAN_AFTER_TYPING_MS = 250;
const NO_RUNS: Run[] = [];

const planOf = (json: string): Promise<Plan> =>
  desk.call((core) => core.studies.plan(JSON.parse(json) as Study));

/** Equal for studies that differ only in how they are drawn or described. */
const planKey = (study: Study): string =>
  JSON.stringify({ ...study, chart: undefined, description: undefined });

export function Editor({ draft, catalog }: { draft: Draft; catalog: Catalog }): ReactElement {
  const { study } = draft;
  const [asFile, setAsFile] = useState(false);
  const mistakes = useTypedFile(draft);
  const locked = mistakes !== undefined;
  const key = planKey(study);
  const { pending, value: plan, problems } = useAnswer(planOf, key, PLAN_AFTER_TYPING_MS);
  const sweep = useSweep(plan?.runs ?? NO_RUNS);
  const current = !pending;
  // Until the new plan arrives, the last study that had one stays on show.
  const [shown, setShown] = useState(study);
  if (current && shown !== study) setShown(study);
  return (
    <main className="study">
      <section className="panel study-design" aria-label="Design">
        <div className="study-tabs">
          <Button tone="quiet" aria-pressed={!asFile} onClick={() => setAsFile(false)}>
            Form
          </Button>
          <Button tone="quiet" aria-pressed={asFile} onClick={() => setAsFile(true)}>
            Text
          </Button>
        </div>
        {locked && !asFile && (
          <div className="note" data-verdict="warning">
            The text has a mistake, and the form waits until it is mended.
            <div className="study-actions">
              <Button onClick={() => setAsFile(true)}>Mend it</Button>
              <Button onClick={dropMistake}>Discard the mistake</Button>
            </div>
          </div>
        )}
        {asFile ? (
          <FileEditor draft={draft} />
        ) : (
          <fieldset className="study-lock" disabled={locked}>
            <StudyForm study={study} plan={plan} catalog={catalog} />
          </fieldset>
        )}
      </section>
      <section className="panel study-results" aria-label="Results" aria-busy={!current}>
        <h1>{study.scenario.title || "Untitled study"}</h1>
        {study.description && (
          <p className="muted">
            <Prose text={study.description} />
          </p>
        )}
        <Problems problems={mistakes} />
        <Problems problems={problems} />
        {plan && <MissingTraces plan={plan} />}
        {plan && <Outcome study={shown} {...{ plan, sweep, catalog, current, locked }} />}
      </section>
    </main>
  );
}

interface OutcomeProps {
  study: Study;
  plan: Plan;
  sweep: Sweep;
  catalog: Catalog;
  current: boolean;
  /** The text has a mistake, so no form may change the study. */
  locked: boolean;
}

function draw(
  findings: Findings,
  { metrics }: Catalog,
): { chart?: ChartData; problems: Problem[] } {
  try {
    return { chart: chartData({ ...findings, metrics }), problems: [] };
  } catch (error) {
    if (error instanceof InputError) return { problems: error.problems };
    throw error;
  }
}

function Outcome({ study, plan, sweep, catalog, current, locked }: OutcomeProps): ReactElement {
  const { results } = sweep;
  const findings = useMemo(() => ({ study, plan, results }), [study, plan, results]);
  const { chart, problems } = useMemo(() => draw(findings, catalog), [findings, catalog]);
  return (
    <>
      <div className="study-actions">
        <SweepBar sweep={sweep} />
        <ExportMenu {...{ findings, chart }} version={catalog.version} disabled={!current} />
      </div>
      <fieldset className="study-lock" disabled={locked}>
        <ChartForm {...{ findings, chart, catalog }} />
      </fieldset>
      <Problems problems={problems} />
      {plan.axes.length === 0 && (
        <p className="note" data-verdict="neutral">
          This is one run. Add an axis to see how the result changes with a setting.
        </p>
      )}
      {chart && (
        <LiveChart
          chart={chart}
          title={study.scenario.title}
          onOpen={({ runs }) => openInWorkbench(runs[0]?.scenario)}
        />
      )}
      <Troubles findings={findings} />
      {chart && <Values chart={chart} />}
    </>
  );
}
