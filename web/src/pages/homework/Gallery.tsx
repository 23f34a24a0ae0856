import { type ReactElement, useCallback } from "react";
import { HOMEWORK } from "../../client/homework/handin.ts";
import { formatLink } from "../../client/link.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { SavedList } from "../../saved/SavedList.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { useResult } from "../../ui/useResult.ts";
import type { Connection } from "../../worker/connection.ts";
import { BUNDLED, WRITE } from "./source.ts";
import { sizeOf } from "./words.ts";

export function Gallery({ connection }: { connection: Connection }): ReactElement {
  const { value: assignments = [], problems } = useResult(
    useCallback(
      () =>
        connection.call((core) =>
          Promise.all([...BUNDLED.values()].map((text) => core.parseAssignment(text))),
        ),
      [connection],
    ),
  );
  return (
    <>
      <title>Homework · Offchip</title>
      <AppHeader />
      <main className="homework-sheet" data-wide>
        <h1>Homework</h1>
        <p>Your id gives you a machine of your own. Attack it, measure it, and hand in a link.</p>
        <Problems problems={problems} />
        <ul className="cards homework-cards">
          {assignments.map((assignment) => (
            <li key={assignment.name} className="panel">
              <h2>
                <a href={formatLink({ page: `${HOMEWORK}/${assignment.name}` })}>
                  {assignment.title}
                </a>
              </h2>
              <p>
                <Prose text={assignment.description} />
              </p>
              <p className="muted">{sizeOf(assignment)}</p>
            </li>
          ))}
        </ul>
        <h2>For lecturers</h2>
        <p>
          To set one of these, give out its address. You can also{" "}
          <a href={formatLink({ page: WRITE })}>write your own, and mark what is handed in</a>.
        </p>
        <SavedList kinds={["assignment"]} heading="Your assignments" />
      </main>
    </>
  );
}
