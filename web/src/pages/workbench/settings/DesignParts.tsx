import type { ReactNode } from "react";
import { useSessionState } from "../../../session/context.ts";
import { useWorkspaceState } from "../../../workspace/context.ts";
import { showDialog, useLayout } from "../layout.ts";

/** The memory's design at a glance. Each part leads to its settings. */
export function DesignParts(): ReactNode {
  const parts = useSessionState(({ review }) => review?.analysis.parts);
  const set = useWorkspaceState(({ work }) => work?.scenario.set) ?? {};
  if (!parts) return null;
  return (
    <div className="design-parts" role="group" aria-label="The design's parts">
      {parts.map(({ name, summary, settings }) => (
        <button
          key={name}
          type="button"
          title={`${name}: ${summary}. Click to change it.`}
          data-changed={settings.some((key) => key in set) || undefined}
          data-absent={summary === "None" || undefined}
          onClick={() => {
            useLayout.setState({ part: name });
            showDialog("design");
          }}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
