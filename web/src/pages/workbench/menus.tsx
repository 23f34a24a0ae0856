import { ChevronDown, Download, FileJson, FilePlus, FolderOpen } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { useSessionState } from "../../session/context.ts";
import { isOutdated } from "../../session/state.ts";
import { Button } from "../../ui/Button.tsx";
import { Menu, MenuGroup, MenuItem } from "../../ui/Menu.tsx";
import { attempt } from "../../ui/refusal.ts";
import { recentWork } from "../../workspace/autosave.ts";
import { useWorkspace } from "../../workspace/context.ts";
import { TraceMenuItems } from "./TraceTools.tsx";
import { openInNewEntry } from "./work/address.ts";
import { allExamples, type ExampleGroup } from "./work/examples.ts";
import { chooseFile, downloadReport, newScenario, saveScenario } from "./work/files.ts";

const savedAtFormat = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
});

function trigger(label: string): ReactElement {
  return (
    <Button tone="quiet">
      {label} <ChevronDown aria-hidden />
    </Button>
  );
}

export function ExamplesMenu(): ReactElement {
  return (
    <Menu trigger={trigger("Examples")}>
      <Examples />
    </Menu>
  );
}

function Examples(): ReactElement {
  const workspace = useWorkspace();
  const [examples, setExamples] = useState<ExampleGroup[]>([]);
  useEffect(() => {
    attempt("The examples could not be read.", allExamples(workspace.session).then(setExamples));
  }, [workspace]);
  return (
    <>
      {examples.map(({ title, scenarios }) => (
        <MenuGroup key={title} label={title}>
          {scenarios.map((scenario) => (
            <MenuItem
              key={scenario.title}
              onSelect={() => openInNewEntry(workspace, scenario, true)}
            >
              {scenario.title}
            </MenuItem>
          ))}
        </MenuGroup>
      ))}
    </>
  );
}

export function FileMenu(): ReactElement {
  const workspace = useWorkspace();
  const hasReport = useSessionState(
    (state) => state.run?.progress.state === "finished" && !state.loading && !isOutdated(state),
  );
  return (
    <Menu trigger={trigger("File")}>
      <MenuItem icon={FilePlus} onSelect={() => newScenario(workspace)}>
        New scenario
      </MenuItem>
      <MenuItem icon={FolderOpen} hint={<kbd>Ctrl+O</kbd>} onSelect={() => chooseFile(workspace)}>
        Open…
      </MenuItem>
      <MenuItem icon={Download} hint={<kbd>Ctrl+S</kbd>} onSelect={() => saveScenario(workspace)}>
        Save scenario
      </MenuItem>
      <MenuItem icon={FileJson} disabled={!hasReport} onSelect={() => downloadReport(workspace)}>
        Download report
      </MenuItem>
      <TraceMenuItems />
      <RecentWork />
    </Menu>
  );
}

function RecentWork(): ReactElement | null {
  const workspace = useWorkspace();
  const [recent] = useState(recentWork);
  if (recent.length === 0) return null;
  return (
    <MenuGroup label="Recent work">
      {recent.map(({ id, scenario, savedAt }) => (
        <MenuItem
          key={id}
          hint={savedAtFormat.format(savedAt)}
          onSelect={() => openInNewEntry(workspace, scenario)}
        >
          {scenario.title || "Untitled"}
        </MenuItem>
      ))}
    </MenuGroup>
  );
}
