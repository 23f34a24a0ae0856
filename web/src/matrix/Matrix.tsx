import type { CSSProperties, ReactElement } from "react";
import { PROMISES, VERDICTS } from "../client/matrix.ts";
import type { Catalog, MatrixCell, MatrixVerdict } from "../client/protocol/index.ts";
import { plainText } from "../ui/format.ts";
import { variantName } from "../ui/settings.ts";
import { type MarkTone, VerdictMark } from "./VerdictMark.tsx";
import type { LinkedTable } from "./links.ts";
import "./matrix.css";

export interface MatrixResult {
  catalog: Catalog;
  tables: LinkedTable[];
}

const TONES: Record<MatrixVerdict, MarkTone> = {
  hidden: "good",
  intact: "good",
  detected: "alarm",
  blocked: "good",
  corrected: "good",
  leaked: "bad",
  corrupt: "bad",
  stale: "bad",
  lost: "warning",
  "no-effect": "idle",
  "not-applicable": "idle",
};

export function Matrix({ result }: { result: MatrixResult | null }): ReactElement {
  return (
    <div className="matrix" aria-busy={result === null}>
      <dl className="matrix-legend">
        {Object.entries(VERDICTS).map(([verdict, { word, meaning }]) => (
          <div key={word}>
            <dt>
              <VerdictMark tone={TONES[verdict as MatrixVerdict]} word={word} />
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      {result === null && <p className="placeholder">Running the attacks…</p>}
      {result?.tables.map((table) => (
        <Table key={table.title} table={table} catalog={result.catalog} />
      ))}
    </div>
  );
}

export function Table({ table, catalog }: { table: LinkedTable; catalog: Catalog }): ReactElement {
  const { title, setting, columns, rows, links } = table;
  return (
    <div className="matrix-panel panel">
      <table aria-label={title} style={{ "--columns": columns.length } as CSSProperties}>
        <thead>
          <tr>
            <th scope="col">
              {title} <code>{setting}</code>
            </th>
            {columns.map(({ choice, context }) => (
              <th
                key={choice.value}
                scope="col"
                data-choice={choice.value}
                title={plainText(choice.help)}
              >
                {choice.label}
                {Object.keys(context).length > 0 && <small>{variantName(catalog, context)}</small>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, scenario, story, cells }, row) => (
            <tr key={name}>
              <th scope="row">
                {scenario.title} <small>{story}</small>
              </th>
              {cells.map((cell, column) => (
                <td key={column} data-choice={columns[column]?.choice.value}>
                  <CellMark
                    cell={cell}
                    link={links[row]?.[column] ?? null}
                    name={`${scenario.title}, ${columns[column]?.choice.label}`}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">What it promises</th>
            {columns.map(({ choice, promises }) => (
              <td key={choice.value}>
                <small>
                  {promises.map((promise) => PROMISES[promise]).join(", ") || "nothing"}
                </small>
              </td>
            ))}
          </tr>
        </tfoot>
      </table>
    </div>
  );
}

interface CellProps {
  cell: MatrixCell;
  link: string | null;
  name: string;
}

function CellMark({ cell, link, name }: CellProps): ReactElement {
  const { word } = VERDICTS[cell.verdict];
  const mark = <VerdictMark tone={TONES[cell.verdict]} word={word} />;
  const title = plainText(cell.reason);
  if (link === null) return <span title={title}>{mark}</span>;
  return (
    <a href={link} title={title} aria-label={`${name}: ${word}`}>
      {mark}
    </a>
  );
}
