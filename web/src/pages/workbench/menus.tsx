import { Download, FileJson, FilePlus, FolderOpen, FileUp, History } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { SavedDialog } from "../../saved/SavedDialog.tsx";
import { fromExample } from "../../saved/saving.ts";
import { useSessionState } from "../../session/context.ts";
import { awaitsScenario, isOutdated } from "../../session/state.ts";
import { BUNDLED_TRACES, fetchBundled } from "../../traces/library.ts";
import { chooseTraces, offerTraces } from "../../traces/offer.ts";
import type { Triggered } from "../../ui/later.tsx";
import { Menu, MenuGroup, MenuItem } from "../../ui/Menu.tsx";
import { attempt } from "../../ui/refusal.ts";
import { useWorkspace } from "../../workspace/context.ts";
import { openInNewEntry } from "./work/address.ts";
import { allExamples, type ExampleGroup } from "./work/examples.ts";
import { chooseFile, downloadReport, newScenario, saveScenario } from "./work/files.ts";

export function ExamplesMenu({ trigger }: Triggered): ReactElement {
  return (
    <Menu trigger={trigger}>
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
              onSelect={() => openInNewEntry(workspace, scenario, true, fromExample({ scenario }))}
            >
              {scenario.title}
            </MenuItem>
          ))}
        </MenuGroup>
      ))}
    </>
  );
}

export function FileMenu({ trigger }: Triggered): ReactElement {
  const workspace = useWorkspace();
  const hasReport = useSessionState(
    (state) =>
      state.run?.progress.state === "finished" && !awaitsScenario(state) && !isOutdated(state),
  );
  const [showsSaved, setShowsSaved] = useState(false);
  return (
    <>
      <Menu trigger={trigger}>
        <MenuItem icon={FilePlus} onSelect={() => newScenario(workspace)}>
          New scenario
        </MenuItem>
        <MenuItem icon={FolderOpen} hint={<kbd>Ctrl+O</kbd>} onSelect={() => chooseFile(workspace)}>
          Open…
        </MenuItem>
        <MenuItem icon={History} onSelect={() => setShowsSaved(true)}>
          Saved work…
        </MenuItem>
        <MenuItem icon={Download} hint={<kbd>Ctrl+S</kbd>} onSelect={() => saveScenario(workspace)}>
          Save scenario
        </MenuItem>
        <MenuItem icon={FileJson} disabled={!hasReport} onSelect={() => downloadReport(workspace)}>
          Download report
        </MenuItem>
        <TraceMenuItems />
      </Menu>
      {showsSaved && <SavedDialog onClose={() => setShowsSaved(false)} />}
    </>
  );
}

async function offerBundled(name: string): Promise<void> {
  const file = await fetchBundled(name);
  if (file) offerTraces([{ name, file, bundled: true }]);
}

function TraceMenuItems(): ReactElement {
  return (
    <MenuGroup label="Traces">
      <MenuItem icon={FileUp} onSelect={() => chooseTraces()}>
        Open a trace…
      </MenuItem>
      {BUNDLED_TRACES.map((name) => (
        <MenuItem
          key={name}
          hint="bundled"
          onSelect={() => attempt("This trace could not be opened.", offerBundled(name), name)}
        >
          {name}
        </MenuItem>
      ))}
    </MenuGroup>
  );
}
