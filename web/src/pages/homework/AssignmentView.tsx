import { lazy, type ReactElement, useCallback, useEffect, useId, useState } from "react";
import { HOMEWORK } from "../../client/homework/handin.ts";
import { LONGEST_ID, normalId, variantOf } from "../../client/homework/variant.ts";
import { formatLink } from "../../client/link.ts";
import type { Assignment, Problem } from "../../client/protocol/index.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { Button } from "../../ui/Button.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { readStored, writeStored } from "../../ui/storage.ts";
import { problemsIn, useResult } from "../../ui/useResult.ts";
import type { Connection } from "../../worker/connection.ts";
import { openSource, type Source } from "./source.ts";
import { sizeOf } from "./words.ts";

const Desk = lazy(() => import("./desk/Desk.tsx"));

interface ViewProps {
  address: string;
  connection: Connection;
}

export function AssignmentView({ address, connection }: ViewProps): ReactElement {
  const { value: source, problems } = useResult(
    useCallback(() => openSource(connection, address), [connection, address]),
  );
  if (source) return <Student source={source} connection={connection} />;
  return (
    <>
      <AppHeader />
      <main className="homework-sheet">
        <h1>{problems ? "This link could not be opened" : "Opening the assignment…"}</h1>
        <Problems problems={problems} />
        {problems && <a href={formatLink({ page: HOMEWORK })}>See the bundled assignments</a>}
      </main>
    </>
  );
}

function storedId(area: "localStorage" | "sessionStorage", key: string): string {
  const stored = readStored(area, key);
  return typeof stored === "string" ? stored : "";
}

/** A tab stays with its id. A new tab asks again, as the computer may be shared. */
function Student({ source, connection }: { source: Source; connection: Connection }): ReactElement {
  const { assignment, handIn } = source;
  const key = `homework.id.${assignment.name}`;
  const [id, setId] = useState(() => handIn?.id ?? storedId("sessionStorage", key));
  const enter = (entered: string): void => {
    writeStored("sessionStorage", key, entered);
    if (entered) writeStored("localStorage", "homework.id", entered);
    setId(entered);
  };
  // On a new computer, the assignment's own link then offers the id that the work is under.
  useEffect(() => {
    if (!handIn || storedId("localStorage", "homework.id")) return;
    writeStored("localStorage", "homework.id", handIn.id);
  }, [handIn]);
  if (!id) return <Welcome assignment={assignment} onEnter={enter} />;
  return (
    <Desk
      key={id}
      source={source}
      id={id}
      connection={connection}
      onLeave={handIn ? undefined : () => enter("")}
    />
  );
}

function Welcome({
  assignment,
  onEnter,
}: {
  assignment: Assignment;
  onEnter: (id: string) => void;
}): ReactElement {
  const [id, setId] = useState(() => storedId("localStorage", "homework.id"));
  const [problems, setProblems] = useState<Problem[]>();
  const field = useId();
  const submit = (): void => {
    try {
      variantOf(assignment, id);
      if (normalId(id)) onEnter(id.trim());
    } catch (error) {
      setProblems(problemsIn(error));
    }
  };
  return (
    <>
      <title>{`${assignment.title} · Offchip`}</title>
      <AppHeader />
      <main className="homework-sheet">
        <p className="eyebrow">Homework · {sizeOf(assignment)}</p>
        <h1>{assignment.title}</h1>
        <p>
          <Prose text={assignment.description} />
        </p>
        <form
          className="homework-id panel"
          onSubmit={(event) => {
            event.preventDefault();
            submit();
          }}
        >
          <label htmlFor={field}>Your student id</label>
          <input
            id={field}
            aria-describedby={`${field}-help`}
            value={id}
            required
            pattern=".*\S.*"
            maxLength={LONGEST_ID}
            autoFocus
            autoCapitalize="off"
            spellCheck={false}
            onChange={(event) => setId(event.target.value)}
          />
          <Button type="submit" tone="primary">
            Start
          </Button>
          <p id={`${field}-help`} className="muted">
            Use the id that your course knows you by: it decides your addresses and values, and work
            done under another id earns nothing. Your work stays in this browser until you hand it
            in.
          </p>
        </form>
        <Problems problems={problems} />
      </main>
    </>
  );
}
