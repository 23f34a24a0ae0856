import { lazy, type ReactElement, useEffect, useState, useSyncExternalStore } from "react";
import { onNavigate } from "../../ui/route.ts";
import { Connection } from "../../worker/connection.ts";
import { AssignmentView } from "./AssignmentView.tsx";
import { Gallery } from "./Gallery.tsx";
import { isWriting } from "./source.ts";
import "./homework.css";

const Author = lazy(() => import("./author/Author.tsx"));

export default function HomeworkPage(): ReactElement {
  const address = useSyncExternalStore(onNavigate, () => location.hash);
  // Judging has a worker to itself, so that it never holds up the stage. It restarts when next used.
  const [connection] = useState(() => new Connection(() => undefined));
  useEffect(() => () => connection.close(), [connection]);
  if (/^#\/homework\/?(\?|$)/.test(address)) return <Gallery connection={connection} />;
  if (isWriting(address)) return <Author connection={connection} />;
  return <AssignmentView key={address} address={address} connection={connection} />;
}
