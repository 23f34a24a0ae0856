import { FlaskConical } from "lucide-react";
import { memo, type ReactElement, useMemo } from "react";
import { LiveChart } from "../../charts/LiveChart.tsx";
import type { Catalog } from "../../client/protocol/index.ts";
import { chartData } from "../../client/study/chart.ts";
import { overlayOf, type PlannedFigure, runsOf, verdictsOf } from "../../client/study/paper.ts";
import type { Results } from "../../client/study/results.ts";
import { openInWorkbench, linkTo } from "../../sweep/desk.ts";
import { Troubles, Values } from "../../sweep/Details.tsx";
import { ExportMenu } from "../../sweep/ExportMenu.tsx";
import { Button } from "../../ui/Button.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { attempt } from "../../ui/refusal.ts";
import { ClaimView, Remark } from "./ClaimView.tsx";

interface FigureProps {
  figure: PlannedFigure;
  catalog: Catalog;
  results: Results;
}

function showSame(before: FigureProps, { figure, catalog, results }: FigureProps): boolean {
  if (figure !== before.figure || catalog !== before.catalog) return false;
  return runsOf([figure]).every(({ key }) => results.get(key) === before.results.get(key));
}

/** A paper's figures share one sweep, and each is drawn again only for results of its own. */
export const FigureView = memo(Figure, showSame);

function Figure({ figure, catalog, results }: FigureProps): ReactElement {
  const { study } = figure.file;
  const { title } = study.scenario;
  const findings = useMemo(() => ({ study, plan: figure.plan, results }), [study, figure, results]);
  const chart = useMemo(
    () => chartData({ ...findings, metrics: catalog.metrics }),
    [findings, catalog],
  );
  const overlay = overlayOf(figure, chart);
  const verdicts = verdictsOf(figure, catalog.metrics, results);
  const change = (): void =>
    attempt(
      "It could not be opened.",
      linkTo(study).then((link) => location.assign(link)),
    );
  return (
    <article className="panel paper-figure" aria-label={title}>
      <div className="figure-head">
        <h3>
          {title} {figure.cites && <span className="muted">{figure.cites}</span>}
        </h3>
        <Button icon={FlaskConical} onClick={change}>
          Open as a study
        </Button>
        <ExportMenu {...{ findings, chart, overlay }} version={catalog.version} />
      </div>
      {study.description && (
        <p className="muted">
          <Prose text={study.description} />
        </p>
      )}
      <div className="figure-body" data-wide={chart.panels.length > 1 || verdicts.length === 0}>
        <div>
          <LiveChart
            {...{ chart, overlay, title }}
            onOpen={({ runs }) => openInWorkbench(runs[0]?.scenario)}
          />
          {figure.published.map(({ at, value, derived }, index) => (
            <Remark key={index} label={`${value} for ${at.join(", ")} is derived`} text={derived} />
          ))}
          <Values chart={chart} />
        </div>
        {verdicts.length > 0 && (
          <ul className="claims" aria-label="Claims">
            {verdicts.map((judged, index) => (
              <ClaimView key={index} judged={judged} />
            ))}
          </ul>
        )}
      </div>
      <Troubles findings={findings} />
    </article>
  );
}
