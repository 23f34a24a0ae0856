import { Grid3x3, Swords } from "lucide-react";
import { type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import { HOST_MOVES } from "../../client/finder.ts";
import { COMPARE, formatLink } from "../../client/link.ts";
import type { SearchOptions } from "../../client/protocol/index.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { SessionContext } from "../../session/context.ts";
import { Button } from "../../ui/Button.tsx";
import { attempt } from "../../ui/refusal.ts";
import { ShareButton } from "../../ui/ShareButton.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import type { Connection } from "../../worker/connection.ts";
import { WorkspaceContext } from "../../workspace/context.ts";
import { DesignChoice } from "../../workspace/design/DesignChoice.tsx";
import { Field } from "../../workspace/SettingField.tsx";
import { FROM_THE_START, Workspace } from "../../workspace/workspace.ts";
import { addressOf, keepAddress, type Visit } from "./address.ts";
import { CostsPanel } from "./CostsPanel.tsx";
import { SearchPanel } from "./SearchPanel.tsx";
import { useSearch } from "./useSearch.ts";

const USUAL: SearchOptions = {};
const HOSTILE: SearchOptions = { host: HOST_MOVES };

const OTHER_PARTS = [
  { name: "Drain", settings: ["drain.scheme", "drain.battery"] },
  { name: "Storage", settings: ["storage.protection"] },
];

/** A design, the search for its breaks, and its costs. */
export function Bench({
  connection,
  first,
}: {
  connection: Connection;
  first: Visit;
}): ReactElement {
  const [workspace] = useState(() => new Workspace());
  useEffect(() => {
    workspace.open(first.scenario, FROM_THE_START, "lab");
    return () => workspace.session.close();
  }, [workspace, first]);
  const scenario = useStore(workspace.store, ({ work }) => work?.scenario) ?? first.scenario;
  const presets = useStore(workspace.session.store, ({ catalog }) => catalog?.presets) ?? [];
  const isRefused = useStore(workspace.session.store, ({ review }) =>
    Boolean(review?.problems.length),
  );
  const hasIntegrity = useStore(workspace.session.store, ({ review }) =>
    review?.analysis.promises.includes("integrity"),
  );
  const [options, setOptions] = useState(first.isHostile ? HOSTILE : USUAL);
  const [asked, setAsked] = useState(
    first.isSearched ? { scenario: first.scenario, options } : null,
  );
  const request = asked?.scenario === scenario && asked.options === options ? asked : null;
  const isHostile = options === HOSTILE;
  const search = useSearch(request);
  const visit = useMemo(
    () => ({ scenario, isSearched: request !== null, isHostile, play: null }),
    [scenario, request, isHostile],
  );
  useEffect(() => keepAddress(connection, visit), [connection, visit]);
  useShortcuts([
    { keys: ["Ctrl+Z"], label: "Undo", run: () => workspace.undo() },
    { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], label: "Redo", run: () => workspace.redo() },
  ]);

  const [part, setPart] = useState<string | null>(null);
  const design = useRef<HTMLElement>(null);
  const openPart = (name: string): void => {
    setPart(name);
    design.current?.scrollIntoView({ block: "start" });
    design.current?.focus({ preventScroll: true });
  };
  const go = (address: Promise<string>): void =>
    attempt(
      "That could not be opened.",
      address.then((to) => location.assign(to)),
    );
  const matrix = async (): Promise<string> => {
    const packed = await connection.call((core) => core.packScenario(scenario));
    return formatLink({ page: `${COMPARE}/matrix`, packed });
  };
  return (
    <WorkspaceContext value={workspace}>
      <SessionContext value={workspace.session}>
        <title>Lab · Offchip</title>
        <AppHeader>
          <span className="lab-share">
            <ShareButton opens="this design" makeLink={() => addressOf(connection, visit)} />
          </span>
        </AppHeader>
        <main className="lab">
          <div className="lab-lead">
            <h1>Design lab</h1>
            <p className="muted">
              Choose the parts, and the machine tries to break them. Mend what it finds, and try
              again.
            </p>
          </div>
          <section
            ref={design}
            className="panel lab-design"
            aria-labelledby="lab-design"
            tabIndex={-1}
          >
            <h2 id="lab-design">Your design</h2>
            <Field
              name="preset"
              label="Machine"
              hint="The sizes and speeds that the design is built on."
              value={scenario.preset}
              choices={presets.map(({ name, title }) => ({ value: name, label: title }))}
              onChange={(preset) => workspace.edit({ preset })}
            />
            <DesignChoice opened={part} onOpen={setPart} others={OTHER_PARTS} />
          </section>
          <SearchPanel
            {...{ connection, scenario, search, isRefused, isHostile }}
            onHostile={(is) => setOptions(is ? HOSTILE : USUAL)}
            isOutdated={asked !== null && request === null}
            onBegin={() => setAsked({ scenario, options })}
            onOpenPart={openPart}
          />
          <CostsPanel {...{ connection, scenario, isRefused }}>
            <Button
              icon={Swords}
              disabled={isRefused}
              onClick={() =>
                go(
                  addressOf(connection, {
                    ...visit,
                    play: { goal: hasIntegrity ? "stale" : "corrupt", moves: [] },
                  }),
                )
              }
            >
              Attack it yourself
            </Button>
            <Button icon={Grid3x3} disabled={isRefused} onClick={() => go(matrix())}>
              See it in the security matrix
            </Button>
          </CostsPanel>
        </main>
      </SessionContext>
    </WorkspaceContext>
  );
}
