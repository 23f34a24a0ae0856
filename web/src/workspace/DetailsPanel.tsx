import { Tabs } from "radix-ui";
import { lazy, type ReactElement, Suspense } from "react";
import { Checks } from "../player/Checks.tsx";
import { SkippedChecks } from "../player/SkippedChecks.tsx";
import { useSessionState } from "../session/context.ts";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { Inspector } from "./readouts/Inspector.tsx";
import { showTab, type Tab, useTab } from "./tab.ts";
import "./readouts/readouts.css";

const Metrics = lazy(() => import("./readouts/Metrics.tsx"));
const Requests = lazy(() => import("./requests/Requests.tsx"));

export function DetailsPanel(): ReactElement {
  const tab = useTab();
  const hasRequests = useSessionState(({ run }) => Boolean(run?.overview.requests));
  return (
    <Tabs.Root asChild value={tab} onValueChange={(value) => showTab(value as Tab)}>
      <section className="details-panel panel" aria-label="Details">
        <Tabs.List className="tabs" aria-label="Details">
          <Tabs.Trigger value="inspector">Inspector</Tabs.Trigger>
          <Tabs.Trigger value="metrics">Metrics</Tabs.Trigger>
          {(hasRequests || tab === "requests") && (
            <Tabs.Trigger value="requests">Requests</Tabs.Trigger>
          )}
        </Tabs.List>
        <Tabs.Content value="inspector" className="tab-body">
          <Inspector />
        </Tabs.Content>
        <Tabs.Content value="metrics" className="tab-body">
          <ErrorBoundary>
            <Suspense>
              <Metrics />
            </Suspense>
          </ErrorBoundary>
        </Tabs.Content>
        <Tabs.Content value="requests" className="tab-body">
          <ErrorBoundary>
            <Suspense>
              <Requests />
            </Suspense>
          </ErrorBoundary>
        </Tabs.Content>
        {tab === "inspector" && <Checks />}
        {tab === "inspector" && <SkippedChecks />}
      </section>
    </Tabs.Root>
  );
}
