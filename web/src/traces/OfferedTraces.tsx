import { lazy, type ReactElement, Suspense, useEffect } from "react";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { Connection } from "../worker/connection.ts";
import { useOffers } from "./offer.ts";
import type { Destination } from "./TraceDialog.tsx";

const TraceDialog = lazy(() => import("./TraceDialog.tsx"));

/** A worker of its own, so that a long trace neither delays the page nor stays in a heap. */
const reader = new Connection(() => undefined);

/** Asks about each offered trace in turn. Given the `connection` that will run it, it is read once. */
export function OfferedTraces({
  connection = reader,
  ...destination
}: Destination & { connection?: Connection }): ReactElement | null {
  const { waiting, serial, follows } = useOffers();
  const [offer] = waiting;
  useEffect(() => {
    if (!offer) reader.close();
  }, [offer]);
  if (!offer) return null;
  return (
    <ErrorBoundary key={serial}>
      <Suspense>
        <TraceDialog
          {...destination}
          {...{ offer, connection, follows }}
          left={waiting.length - 1}
        />
      </Suspense>
    </ErrorBoundary>
  );
}
