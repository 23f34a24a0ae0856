import type { ReactElement } from "react";
import { useSession, useSessionState } from "../../session/context.ts";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { Inspection } from "../../workspace/readouts/Inspector.tsx";
import "../../workspace/readouts/readouts.css";

/** What is inside the part that the reader has picked. */
export function PartDetails(): ReactElement | null {
  const session = useSession();
  const selected = useSessionState(({ selection }) => selection !== null);
  useShortcuts([{ keys: ["Esc"], label: "Close the details", run: () => session.select(null) }]);
  if (!selected) return null;
  return (
    <section className="part-details panel" aria-label="Details" tabIndex={0}>
      <Inspection />
    </section>
  );
}
