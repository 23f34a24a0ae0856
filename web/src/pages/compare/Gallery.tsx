import { type ReactElement, useEffect, useState } from "react";
import { COMPARE, formatLink, LAB, parseLink } from "../../client/link.ts";
import { InputError } from "../../client/problem.ts";
import type { Catalog, Problem } from "../../client/protocol/index.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { SavedList } from "../../saved/SavedList.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { variantName } from "../../ui/settings.ts";
import { useFragment } from "../../ui/useFragment.ts";
import { Connection, inBackground } from "../../worker/connection.ts";
import { BUNDLED_COMPARISONS } from "./bundled.ts";
import { type Comparison, fromStudy } from "./comparison.ts";
import { type LinkedTable, withLinks } from "../../matrix/links.ts";
import { Matrix, type MatrixResult } from "../../matrix/Matrix.tsx";
import "./gallery.css";

interface Card extends Comparison {
  name: string;
  names: string[];
}

async function readCards(connection: Connection, catalog: Catalog): Promise<Card[]> {
  return Promise.all(
    [...BUNDLED_COMPARISONS].map(async ([name, text]) => {
      const comparison = fromStudy(
        (await connection.call((core) => core.parseStudy(text))).study,
        catalog,
      );
      return {
        ...comparison,
        name,
        names: comparison.variants.map((changes) => variantName(catalog, changes)),
      };
    }),
  );
}

interface Tables {
  tables: LinkedTable[];
  /** The design that has a column of its own. */
  packed: string | undefined;
}

/** A link's scenario gets a column of its own. */
async function tablesFor(connection: Connection, fragment: string): Promise<Tables> {
  const { packed } = parseLink(fragment);
  return connection.call(async (core) => {
    const own = packed ? (await core.unpackScenario(packed)).scenario.set : {};
    const tables = await core.securityMatrix(own);
    return { packed, tables: await Promise.all(tables.map((table) => withLinks(core, table))) };
  });
}

/** What the page shows with no scenario: comparisons to try, and the security matrix. */
export function Gallery({ matrixOnly }: { matrixOnly: boolean }): ReactElement {
  const [cards, setCards] = useState<Card[]>([]);
  const [matrix, setMatrix] = useState<(MatrixResult & Tables) | null>(null);
  const [fault, setFault] = useState<string | null>(null);
  const [refusal, setRefusal] = useState<Problem | null>(null);
  const { fragment } = useFragment();
  useEffect(() => {
    const connection = new Connection(setFault);
    const fill = async (): Promise<void> => {
      const catalog = await connection.call((core) => core.catalog());
      setCards(await readCards(connection, catalog));
      setRefusal(null);
      const tables = await tablesFor(connection, fragment).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        setRefusal(error.problems[0] ?? null);
        return tablesFor(connection, "");
      });
      setMatrix({ catalog, ...tables });
      connection.close();
    };
    inBackground(fill());
    return () => connection.close();
  }, [fragment]);
  const packed = matrix?.packed;
  const MatrixHeading = matrixOnly ? "h1" : "h2";
  return (
    <>
      <title>{`${matrixOnly ? "Security matrix" : "Compare"} · Offchip`}</title>
      <AppHeader />
      <main className="compare-gallery">
        {fault !== null && <p role="alert">The simulator stopped ({fault}). Reload the page.</p>}
        {!matrixOnly && (
          <section>
            <h1>Side by side</h1>
            <p className="compare-lead">
              Run one script on up to four machines, line by line, and see where they part and what
              each costs. Start from a question here, or press “Compare this scenario” in the
              workbench.
            </p>
            <ul className="comparison-cards">
              {cards.map(({ name, names, scenario, description }) => (
                <li key={name}>
                  <a className="panel" href={formatLink({ page: `${COMPARE}/${name}` })}>
                    <strong>{scenario.title}</strong>
                    <span className="muted">{description}</span>
                    <span className="comparison-names">
                      {names.map((variant) => (
                        <span key={variant}>{variant}</span>
                      ))}
                    </span>
                  </a>
                </li>
              ))}
            </ul>
            <SavedList kinds={["comparison"]} heading="Your comparisons" most={3} />
          </section>
        )}
        <section>
          <MatrixHeading>
            <a href={formatLink({ page: `${COMPARE}/matrix` })}>Security matrix</a>
          </MatrixHeading>
          <p className="compare-lead">
            Every attack against every protection. Your browser has just run each cell on real
            ciphertext: open one to watch the step that decides it.{" "}
            {packed ? (
              <a href={formatLink({ page: LAB, packed })}>Back to your design</a>
            ) : (
              <>
                A design that you make in the <a href={formatLink({ page: LAB })}>lab</a> can have a
                column too.
              </>
            )}
          </p>
          {refusal && (
            <p className="problem" role="alert">
              <span>
                <Prose text={`Your design has no column. ${refusal.cause} ${refusal.fix}`} />
              </span>
            </p>
          )}
          <Matrix result={matrix} />
        </section>
      </main>
    </>
  );
}
