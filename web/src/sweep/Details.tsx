// Under a chart: what went wrong, and the values as a table.
import { type ReactElement, useState } from "react";
import type { ChartData } from "../client/study/chart.ts";
import type { Findings } from "../client/study/export.ts";
import { studyNotes } from "../client/study/notes.ts";
import { troubles, valueTables } from "../client/study/summary.ts";
import { Prose } from "../ui/Prose.tsx";
import { openInWorkbench } from "./desk.ts";

const MOST_TROUBLES = 8;
const MOST_PLACES = 4;

export function Troubles({ findings: { plan, results } }: { findings: Findings }): ReactElement {
  const all = troubles(plan, results);
  return (
    <>
      {studyNotes(plan, results).map((note) => (
        <p key={note} className="note" data-verdict="warning">
          <span>
            <Prose text={note} />
          </span>
        </p>
      ))}
      {all.slice(0, MOST_TROUBLES).map(({ status, text, places }) => (
        <div key={text} className="note" data-verdict={status === "note" ? "neutral" : "bad"}>
          <div className="trouble-places">
            <strong>{status}</strong>
            {places.slice(0, MOST_PLACES).map(({ name, run }) => (
              <button
                key={run.key}
                className="link-button"
                onClick={() => openInWorkbench(run.scenario)}
              >
                {name}
              </button>
            ))}
            {places.length > MOST_PLACES && <span>and {places.length - MOST_PLACES} more</span>}
          </div>
          <p>
            <Prose text={text} />
          </p>
        </div>
      ))}
      {all.length > MOST_TROUBLES && (
        <p className="muted">The CSV has {all.length - MOST_TROUBLES} more.</p>
      )}
    </>
  );
}

export function Values({ chart }: { chart: ChartData }): ReactElement {
  const [open, setOpen] = useState(false);
  return (
    <details className="values" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Values as a table</summary>
      {open &&
        valueTables(chart).map(({ title, head, rows }) => (
          <table key={title} className="study-table">
            <caption>{title}</caption>
            <thead>
              <tr>
                {head.map((text, column) => (
                  <th key={column} scope="col">
                    {text}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ label, cells }, row) => (
                <tr key={row}>
                  <th scope="row">{label}</th>
                  {cells.map(({ text, point }, column) => (
                    <td key={column}>
                      <button
                        className="link-button"
                        title="Open in the workbench"
                        onClick={() => openInWorkbench(point.runs[0]?.scenario)}
                      >
                        {text}
                      </button>
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        ))}
    </details>
  );
}
