// What a trace that the user brings does to the scenario on the bench.
import { type ReactElement, useEffect } from "react";
import { appendTraces } from "../../client/bring.ts";
import { useOffers } from "../../traces/offer.ts";
import { OfferedTraces } from "../../traces/OfferedTraces.tsx";
import { useWorkspace, useWorkspaceState } from "../../workspace/context.ts";
import { openInNewEntry } from "./work/address.ts";

export function OfferedTrace(): ReactElement | null {
  const workspace = useWorkspace();
  const { session } = workspace;
  const scenario = useWorkspaceState(({ work }) => work?.scenario);
  const offer = useOffers(({ waiting }) => waiting[0]);
  useEffect(() => {
    if (offer) session.pause();
  }, [offer, session]);
  if (!scenario) return null;
  return (
    <OfferedTraces
      connection={session.connection}
      scenario={scenario}
      onNew={({ reference, placement }) => {
        const script = appendTraces("", [reference]);
        if (placement === "append") workspace.append(script);
        else openInNewEntry(workspace, { ...scenario, title: reference.name, script }, true);
      }}
      onRewrite={(rewrite) => {
        const script = rewrite(scenario.script);
        if (script === scenario.script) session.retry();
        else workspace.edit({ script });
      }}
    />
  );
}
