//   #/lessons                         the gallery
//   #/lessons/NAME?at=LINE&variant=N  a bundled lesson
//   #/lessons?n=…&s=PACKED            any scenario, played as a lesson
import { type ReactElement, useEffect, useState } from "react";
import { formatLink, LESSONS } from "../../client/link.ts";
import { describeProblem, InputError } from "../../client/problem.ts";
import type { Problem } from "../../client/protocol/index.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { SessionContext, useSessionState } from "../../session/context.ts";
import { Session } from "../../session/session.ts";
import { Button } from "../../ui/Button.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { inBackground } from "../../worker/connection.ts";
import { type Arrival, arrive } from "./arrival.ts";
import { Gallery } from "./Gallery.tsx";
import { Lesson } from "./Lesson.tsx";
import { useFragment } from "../../ui/useFragment.ts";
import "./lessons.css";

export default function LessonsPage(): ReactElement {
  const [session] = useState(() => new Session({ abridged: true, keyed: true }));
  const { fragment, visit } = useFragment();
  const [shown, setShown] = useState<{ visit: number; what: Arrival | Problem } | null>(null);
  useEffect(() => () => session.close(), [session]);
  useEffect(() => {
    if (!fragment.startsWith(`#/${LESSONS}`)) return;
    let current = true;
    session.pause();
    const arriving = arrive(session.connection, fragment).catch((error: unknown) => {
      if (error instanceof InputError && error.problems[0]) return error.problems[0];
      throw error;
    });
    inBackground(arriving.then((what) => current && setShown({ visit, what })));
    return () => {
      current = false;
    };
  }, [session, fragment, visit]);

  const what = shown?.what;
  return (
    <SessionContext value={session}>
      {!what ? (
        <Waiting />
      ) : "cause" in what ? (
        <Refusal problem={what} />
      ) : what.lesson ? (
        <Lesson key={shown.visit} lesson={what.lesson} lessons={what.lessons} />
      ) : (
        <Gallery lessons={what.lessons} />
      )}
    </SessionContext>
  );
}

function Waiting(): ReactElement {
  const fault = useSessionState((state) => state.fault);
  return (
    <>
      <AppHeader />
      <main className="placeholder">
        <h1 className="visually-hidden">Lessons</h1>
        <p role="status">{fault ? `The simulator stopped: ${fault}` : "Opening the course…"}</p>
        {fault && <Button onClick={() => location.reload()}>Try again</Button>}
      </main>
    </>
  );
}

function Refusal({ problem }: { problem: Problem }): ReactElement {
  const { cause, fix } = describeProblem(problem);
  return (
    <>
      <AppHeader />
      <main className="placeholder">
        <h1>This lesson could not be opened</h1>
        <p role="alert">
          <Prose text={`${cause} ${fix}`} />
        </p>
        <a href={formatLink({ page: LESSONS })}>See all the lessons</a>
      </main>
    </>
  );
}
