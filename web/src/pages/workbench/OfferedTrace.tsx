// The dialog for a trace that the user has picked, and the script line that it writes.
import { lazy, type ReactElement, Suspense, useEffect } from "react";
import type { TraceReference } from "../../client/protocol/index.ts";
import { formatTraceLine, replaceTraceLines } from "../../client/traces.ts";
import { offerTrace, useOffer } from "../../traces/offer.ts";
import type { Placement } from "../../traces/TraceDialog.tsx";
import { ErrorBoundary } from "../../ui/ErrorBoundary.tsx";
import { useWorkspace, useWorkspaceState } from "../../workspace/context.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { openInNewEntry } from "./work/address.ts";

const TraceDialog = lazy(() => import("../../traces/TraceDialog.tsx"));

function place(workspace: Workspace, reference: TraceReference, placement: Placement): void {
  const scenario = workspace.work?.scenario;
  const line = formatTraceLine(reference);
  if (!scenario) return;
  if (placement === "append") return workspace.append(line);
  if (placement === "alone") {
    return openInNewEntry(
      workspace,
      { ...scenario, title: reference.name, script: `${line}\n` },
      true,
    );
  }
  const script = replaceTraceLines(scenario.script, placement, reference);
  if (script === scenario.script) workspace.session.retry();
  else workspace.edit({ script });
}

export function OfferedTrace(): ReactElement | null {
  const workspace = useWorkspace();
  const scenario = useWorkspaceState(({ work }) => work?.scenario);
  const { offer, serial } = useOffer();
  useEffect(() => {
    if (offer) workspace.session.pause();
  }, [offer, workspace]);
  if (!offer || !scenario) return null;
  return (
    <ErrorBoundary key={serial}>
      <Suspense>
        <TraceDialog
          offer={offer}
          connection={workspace.session.connection}
          scenario={scenario}
          onRun={(reference, placement) => place(workspace, reference, placement)}
          onClose={() => offerTrace(null)}
        />
      </Suspense>
    </ErrorBoundary>
  );
}
