import { lazy, type ReactElement, useCallback, useEffect, useState } from "react";
import { formatLink, LAB } from "../../client/link.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { useFragment } from "../../ui/useFragment.ts";
import { useResult } from "../../ui/useResult.ts";
import { Connection } from "../../worker/connection.ts";
import { readAddress } from "./address.ts";
import { Bench } from "./Bench.tsx";
import { Problems } from "../../ui/Problems.tsx";
import "./lab.css";

const Game = lazy(() => import("./Game.tsx"));

export default function LabPage(): ReactElement {
  const [connection] = useState(() => new Connection(() => undefined));
  useEffect(() => () => connection.close(), [connection]);
  const { fragment, visit } = useFragment();
  const read = useCallback(
    async () => ({ ...(await readAddress(connection, fragment)), visit }),
    [connection, fragment, visit],
  );
  const { value, problems } = useResult(read);
  if (value?.play)
    return (
      <Game
        key={value.visit}
        connection={connection}
        scenario={value.scenario}
        first={value.play}
      />
    );
  if (value) return <Bench key={value.visit} connection={connection} first={value} />;
  return (
    <>
      <title>Lab · Offchip</title>
      <AppHeader />
      <main className="placeholder">
        <h1>{problems ? "This design could not be opened" : "Design lab"}</h1>
        {problems ? (
          <>
            <Problems problems={problems} />
            <a href={formatLink({ page: LAB })}>Start from nothing</a>
          </>
        ) : (
          <p role="status">Starting the machine…</p>
        )}
      </main>
    </>
  );
}
