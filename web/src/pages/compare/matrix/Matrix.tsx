import type { ReactElement } from "react";
import { VerdictMark } from "../VerdictMark.tsx";
import type { Cell, Table } from "./compute.ts";
import { VERDICTS } from "./verdict.ts";
import "./matrix.css";

export function Matrix({ tables }: { tables: Table[] }): ReactElement {
  const done = tables.every(({ columns, rows }) =>
    rows.every(({ cells }) => cells.length === columns.length),
  );
  return (
    <div className="matrix" aria-busy={tables.length === 0 || !done}>
      <dl className="matrix-legend">
        {Object.values(VERDICTS).map(({ word, tone, meaning }) => (
          <div key={word}>
            <dt>
              <VerdictMark tone={tone} word={word} />
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      {tables.length === 0 && <p className="placeholder">Starting the machine…</p>}
      {tables.map((table) => (
        <MatrixTable key={table.setting} {...table} />
      ))}
    </div>
  );
}

function MatrixTable({ title, setting, columns, rows }: Table): ReactElement {
  return (
    <div className="matrix-panel panel">
      <table aria-label={title}>
        <thead>
          <tr>
            <th scope="col">
              {title} <code>{setting}</code>
            </th>
            {columns.map(({ value, label, help, needs }) => (
              <th key={value} scope="col" title={help}>
                {label}
                {needs && <small>{needs}</small>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ scenario, story, cells }) => (
            <tr key={scenario.title}>
              <th scope="row">
                {scenario.title} <small>{story}</small>
              </th>
              {columns.map(({ value, label }, index) => (
                <td key={value} data-choice={value}>
                  <CellMark cell={cells[index]} name={`${scenario.title}, ${label}`} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function CellMark({ cell, name }: { cell: Cell | undefined; name: string }): ReactElement {
  if (!cell) return <span className="muted">running…</span>;
  const { word, tone } = VERDICTS[cell.verdict];
  const mark = <VerdictMark tone={tone} word={word} />;
  const title = cell.reason.replaceAll("`", "");
  if (cell.link === null) return <span title={title}>{mark}</span>;
  return (
    <a href={cell.link} title={title} aria-label={`${name}: ${word}`}>
      {mark}
    </a>
  );
}
