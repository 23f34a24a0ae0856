import { type ReactElement, useEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { AppHeader } from "../../header/AppHeader.tsx";
import { Player } from "../../player/Player.tsx";
import { SessionStage } from "../../player/SessionStage.tsx";
import { StrideButton } from "../../present/clicker.tsx";
import { Show } from "../../present/Show.tsx";
import { SessionContext } from "../../session/context.ts";
import { STAGE_KEYS } from "../../stage/keys.ts";
import { DropZone } from "../../ui/DropZone.tsx";
import { ErrorBoundary } from "../../ui/ErrorBoundary.tsx";
import { KeyHelp } from "../../ui/KeyHelp.tsx";
import { later, markOpened } from "../../ui/later.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { useView } from "../../ui/view.ts";
import { autosave } from "../../workspace/autosave.ts";
import { WorkspaceContext } from "../../workspace/context.ts";
import { inspectSelection } from "../../workspace/tab.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { workbenchShortcuts } from "./keys.ts";
import { showDialog, toggle, unfold, useLayout, useShown } from "./layout.ts";
import { Toolbar } from "./Toolbar.tsx";
import { followAddress } from "./work/address.ts";
import { openFiles } from "./work/files.ts";
import { linkTo } from "./work/share.ts";
import "../../workspace/workspace.css";
import "./workbench.css";

const ScenarioPanel = later(
  async () => (await import("./ScenarioPanel.tsx")).ScenarioPanel,
  () => <div className="scenario-panel panel" />,
);
const DetailsPanel = later(
  async () => (await import("../../workspace/DetailsPanel.tsx")).DetailsPanel,
  () => <div className="details-panel panel" />,
);
const OfferedTrace = later(async () => (await import("./OfferedTrace.tsx")).OfferedTrace);
const DesignDialog = later(async () => (await import("./settings/DesignDialog.tsx")).default);
const SettingsDialog = later(async () => (await import("./settings/SettingsDialog.tsx")).default);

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
      workspace.session.close();
    };
  }, [workspace]);

  const { store, traces } = workspace.session;
  const isLoaded = useStore(store, ({ loading }) => !loading);
  const awaitsTrace = useStore(traces.store, ({ wait }) => wait !== null);
  useEffect(() => {
    if (isLoaded || awaitsTrace) markOpened();
  }, [isLoaded, awaitsTrace]);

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
        {view === "page" ? (
          <Bench workspace={workspace} />
        ) : (
          <Show title={title} hands={workspace.hands} />
        )}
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
        <SessionStage hands={workspace.hands} />
        {showDetails && <DetailsPanel />}
        <Player showTimeline={showTimeline} onToggleTimeline={() => toggle("timeline")} />
        <DropZone onDrop={(files) => openFiles(workspace, files)} />
      </main>
      <OfferedTrace />
      {dialog === "keys" && (
        <KeyHelp
          groups={{ ...keys, Stage: Object.values(STAGE_KEYS) }}
          onClose={() => showDialog(null)}
        />
      )}
      {dialog === "design" && (
        <ErrorBoundary>
          <DesignDialog onClose={() => showDialog(null)} />
        </ErrorBoundary>
      )}
      {dialog === "settings" && (
        <ErrorBoundary>
          <SettingsDialog onClose={() => showDialog(null)} />
        </ErrorBoundary>
      )}
    </>
  );
}
