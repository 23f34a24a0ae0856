import { type ReactElement, useMemo } from "react";
import { LESSON_TEXTS } from "../../bundled/lessons.ts";
import { lessonLink } from "../../client/link.ts";
import type { Paper } from "../../client/protocol/index.ts";
import { type PlannedFigure, runsOf, verdictsOf } from "../../client/study/paper.ts";
import { categoryOf } from "../../client/study/standing.ts";
import { desk, useAnswer, useCatalog } from "../../sweep/desk.ts";
import { SweepBar } from "../../sweep/SweepBar.tsx";
import { useSweep } from "../../sweep/useSweep.ts";
import { ManualLink } from "../../ui/ManualLink.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { RangeKey } from "./ClaimRange.tsx";
import { Badge } from "./ClaimView.tsx";
import { FigureView } from "./FigureView.tsx";

const lessonTitle = (name: string): string =>
  /^title = "(.*)"$/m.exec(LESSON_TEXTS.get(name) ?? "")?.[1]?.replaceAll('\\"', '"') ?? name;

const planFigures = ({ figures }: Paper): Promise<PlannedFigure[]> =>
  Promise.all(figures.map((figure) => desk.call((core) => core.studies.planFigure(figure))));

export function PaperView({ paper }: { paper: Paper & { id: string } }): ReactElement {
  const catalog = useCatalog();
  const { value: figures, problems } = useAnswer(planFigures, paper);
  const runs = useMemo(() => runsOf(figures ?? []), [figures]);
  const sweep = useSweep(runs);
  const verdicts =
    (catalog && figures?.flatMap((figure) => verdictsOf(figure, catalog.metrics, sweep.results))) ??
    [];
  const tally = (["predicted", "calibrated", "same-direction", "misses", "error", "given"] as const)
    .map((category) => ({
      category,
      count: verdicts.filter((verdict) => categoryOf(verdict) === category).length,
    }))
    .filter(({ count }) => count > 0);
  return (
    <>
      <header>
        <h1>{paper.title}</h1>
        <div className="muted">{paper.venue}</div>
        <p>
          <Prose text={paper.idea} />
        </p>
        {paper.lessons.length > 0 && (
          <nav className="study-actions" aria-label="Lessons">
            <span className="eyebrow">Watch it work</span>
            {paper.lessons.map((name) => (
              <a key={name} className="button" href={lessonLink(name)}>
                {lessonTitle(name)}
              </a>
            ))}
          </nav>
        )}
      </header>
      <section aria-label="Results">
        <div className="paper-tally">
          <h2>Its results, recomputed here</h2>
          {tally.map(({ category, count }) => (
            <Badge key={category} category={category} count={count} />
          ))}
          {figures && <SweepBar sweep={sweep} />}
        </div>
        <p className="muted">
          Each of the paper's claims is run again here. One that holds is <b>predicted</b>, or only{" "}
          <b>calibrated</b> if it needs values that we had to choose. One that does not may still
          agree in <b>direction</b>, or else it <b>misses</b>. What is <b>given</b> follows from
          inputs, and is no result. <code>offchip reproduce {paper.id}</code> checks the same
          claims. <ManualLink topic="papers#grades" about="how claims are graded" />
        </p>
        {paper.free.length > 0 && (
          <>
            <h3>Free parameters: what the paper leaves open</h3>
            <ul className="paper-assumptions" aria-label="Free parameters">
              {paper.free.map(({ axis, reason }) => (
                <li key={axis.name}>
                  <b>{axis.name}.</b> <Prose text={reason} />
                </li>
              ))}
            </ul>
            <RangeKey />
          </>
        )}
        <Problems problems={problems} />
        {catalog &&
          figures?.map((figure) => (
            <FigureView key={figure.name} {...{ figure, catalog }} results={sweep.results} />
          ))}
      </section>
      {paper.assumptions.length > 0 && (
        <section aria-label="Our assumptions">
          <h2>Our {paper.free.length > 0 && "other "}assumptions</h2>
          <ul className="paper-assumptions">
            {paper.assumptions.map((text) => (
              <li key={text}>
                <Prose text={text} />
              </li>
            ))}
          </ul>
        </section>
      )}
      {paper.quoted.length > 0 && (
        <section aria-label="Hardware cost">
          <h2>Hardware cost</h2>
          <table className="study-table paper-costs">
            <caption>Quoted from the paper; Offchip does not compute these.</caption>
            <tbody>
              {paper.quoted.map(({ what, value }) => (
                <tr key={what}>
                  <th scope="row">{what}</th>
                  <td>{value}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </>
  );
}
