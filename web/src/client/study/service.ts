// The study work that needs a core, as the page asks a worker for it.
import type { Core } from "../core.ts";
import type { Figure, Scenario, Study } from "../protocol/index.ts";
import { runScenario } from "../run.ts";
import { type Findings, studyCsv, studyJson } from "./export.ts";
import { planFigure, type PlannedFigure } from "./paper.ts";
import { type Plan, planStudy } from "./plan.ts";
import { type Result, resultOfReport } from "./results.ts";

export interface StudyService {
  plan(study: Study): Plan;
  planFigure(figure: Figure): PlannedFigure;
  run(scenario: Scenario): Result;
  csv(findings: Findings): Blob;
  json(findings: Findings): Blob;
}

export function studyService(core: Core): StudyService {
  return {
    plan: (study) => planStudy(core, study),
    planFigure: (figure) => planFigure(core, figure),
    run: (scenario) => resultOfReport(runScenario(core, scenario)),
    csv: (findings) => new Blob([...studyCsv(core, findings)]),
    json: (findings) => new Blob([...studyJson(core, findings)]),
  };
}
