import { lazy, type ReactElement, Suspense, useEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { AppHeader } from "../../header/AppHeader.tsx";
import { Player } from "../../player/Player.tsx";
import { SessionStage } from "../../player/SessionStage.tsx";
import { StrideButton } from "../../present/clicker.tsx";
import { Show } from "../../present/Show.tsx";
import { SessionContext } from "../../session/context.ts";
import { ErrorBoundary } from "../../ui/ErrorBoundary.tsx";
import { KeyHelp } from "../../ui/KeyHelp.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { useView } from "../../ui/view.ts";
import { autosave } from "../../workspace/autosave.ts";
import { WorkspaceContext } from "../../workspace/context.ts";
import { DetailsPanel } from "../../workspace/DetailsPanel.tsx";
import { inspectSelection } from "../../workspace/tab.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { DropZone } from "./DropZone.tsx";
import { workbenchShortcuts } from "./keys.ts";
import { showDialog, toggle, unfold, useLayout, useShown } from "./layout.ts";
import { ScenarioPanel } from "./ScenarioPanel.tsx";
import { Toolbar } from "./Toolbar.tsx";
import { OfferedTrace } from "./TraceTools.tsx";
import { followAddress } from "./work/address.ts";
import { linkTo } from "./work/share.ts";
import "../../workspace/workspace.css";
import "./workbench.css";

const SettingsDialog = lazy(() => import("./settings/SettingsDialog.tsx"));

export default function Workbench(): ReactElement {
  const [workspace] = useState(() => new Workspace());
  useEffect(() => {
    const stops = [
      autosave(workspace),
      followAddress(workspace),
      inspectSelection(workspace.session, () => unfold("details")),
    ];
    return () => {
      for (const stop of stops) stop();
      workspace.close();
    };
  }, [workspace]);

  const view = useView();
  const title = useStore(workspace.store, ({ work }) => work?.scenario.title ?? "");
  const pauseAndLink = (): Promise<string> => {
    workspace.session.pause();
    return linkTo(workspace);
  };
  return (
    <WorkspaceContext value={workspace}>
      <SessionContext value={workspace.session}>
        <title>{title ? `${title} · Offchip` : "Offchip"}</title>
        <AppHeader makeLink={pauseAndLink} showTools={<StrideButton />}>
          <Toolbar makeLink={pauseAndLink} />
        </AppHeader>
        {view === "page" ? <Bench workspace={workspace} /> : <Show title={title} />}
      </SessionContext>
    </WorkspaceContext>
  );
}

function Bench({ workspace }: { workspace: Workspace }): ReactElement {
  const keys = useMemo(() => workbenchShortcuts(workspace), [workspace]);
  useShortcuts(useMemo(() => Object.values(keys).flat(), [keys]));
  const dialog = useLayout((layout) => layout.dialog);
  const showScenario = useShown("scenario");
  const showDetails = useShown("details");
  const showTimeline = useShown("timeline");

  return (
    <>
      <main className="workbench">
        <h1 className="visually-hidden">Workbench</h1>
        {showScenario && <ScenarioPanel />}
        <SessionStage />
        {showDetails && <DetailsPanel />}
        <Player showTimeline={showTimeline} onToggleTimeline={() => toggle("timeline")} />
        <DropZone />
      </main>
      <OfferedTrace />
      {dialog === "keys" && <KeyHelp groups={keys} onClose={() => showDialog(null)} />}
      {dialog === "settings" && (
        <ErrorBoundary>
          <Suspense>
            <SettingsDialog onClose={() => showDialog(null)} />
          </Suspense>
        </ErrorBoundary>
      )}
    </>
  );
}
