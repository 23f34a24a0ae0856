import { GitCompareArrows, Hammer, RotateCcw } from "lucide-react";
import type { ReactElement } from "react";
import { COMPARE, formatLink, LAB } from "../../../client/link.ts";
import { PROMISES } from "../../../client/matrix.ts";
import type { Promise as DesignPromise, Scenario } from "../../../client/protocol/index.ts";
import { useSessionState } from "../../../session/context.ts";
import { Button } from "../../../ui/Button.tsx";
import { Dialog } from "../../../ui/Dialog.tsx";
import { formatValue } from "../../../ui/format.ts";
import { attempt } from "../../../ui/refusal.ts";
import type { Connection } from "../../../worker/connection.ts";
import { useWorkspace, useWorkspaceState } from "../../../workspace/context.ts";
import { useChangedParts, withoutChanges } from "../../../workspace/design/changes.ts";
import { DesignChoice } from "../../../workspace/design/DesignChoice.tsx";
import { Promises } from "../../../workspace/design/Promises.tsx";
import { useLayout } from "../layout.ts";

const COSTS = [
  "memory.metadata_bytes",
  "memory.metadata_share",
  "memory.on_chip_bytes",
  "memory.tree.levels",
];

type Values = Record<string, string>;

async function compare(connection: Connection, scenario: Scenario, sets: Values[]): Promise<void> {
  const text = await connection.call((core) => core.printScenario(scenario));
  const { study } = await connection.call((core) => core.parseStudy(text));
  const variants = sets.map((set, at) => ({
    label: at === 0 ? "Original" : "Changed",
    preset: null,
    script: null,
    set,
  }));
  const axes = [{ name: "Design", settings: [], values: [], variants }];
  const [before = [], after = []] = await Promise.all(
    sets.map(async (own) => {
      const set = { ...scenario.set, ...own };
      return (await connection.call((core) => core.analyse({ ...scenario, set }))).promises;
    }),
  );
  const only = (verb: string, some: DesignPromise[], others: DesignPromise[]): string[] => {
    const names = some.filter((one) => !others.includes(one)).map((one) => PROMISES[one]);
    return names.length > 0 ? [`B ${verb} ${new Intl.ListFormat("en").format(names)}.`] : [];
  };
  const changes = [
    ...only("no longer promises", before, after),
    ...only("also promises", after, before),
  ];
  const description = changes.join(" ") || "Both make the same promises.";
  const printed = await connection.call((core) => core.printStudy({ ...study, description, axes }));
  const packed = await connection.call((core) => core.pack(printed));
  location.assign(formatLink({ page: COMPARE, packed }));
}

async function openInLab(connection: Connection, scenario: Scenario): Promise<void> {
  const packed = await connection.call((core) => core.packScenario({ ...scenario, script: "" }));
  location.assign(formatLink({ page: LAB, packed, params: { search: "1" } }));
}

function Consequences(): ReactElement {
  const metrics = useSessionState(({ run }) => run?.report.metrics);
  const infos = useSessionState(({ catalog }) => catalog?.metrics) ?? [];
  const isRefused = useSessionState(({ review }) => review?.problems.length !== 0);
  if (isRefused) return <p className="setting-note">This does not run until it is fixed.</p>;
  return (
    <>
      <dl aria-label="Costs">
        {COSTS.flatMap((key) => infos.find((info) => info.key === key) ?? []).map((info) => (
          <div key={info.key} title={info.help}>
            <dt>{info.label}</dt>
            <dd>{formatValue(metrics?.[info.key] ?? 0, info.unit)}</dd>
          </div>
        ))}
      </dl>
      <Promises />
    </>
  );
}

export default function DesignDialog({ onClose }: { onClose: () => void }): ReactElement {
  const workspace = useWorkspace();
  const analysis = useSessionState(({ review }) => review?.analysis);
  const scenario = useWorkspaceState(({ work }) => work?.scenario);
  const opened = useLayout(({ part }) => part);

  const changed = useChangedParts();
  const set = scenario?.set ?? {};
  const valuesOf = (value: (key: string) => string | undefined): Values =>
    Object.fromEntries(changed.map((key) => [key, value(key) ?? ""]));
  const variants = [
    valuesOf((key) => analysis?.settings[key]?.presetValue),
    valuesOf((key) => set[key]),
  ];

  return (
    <Dialog title="The memory's design" size="large" onClose={onClose}>
      <div className="dialog-body design">
        <DesignChoice opened={opened} onOpen={(part) => useLayout.setState({ part })} />
        <div className="design-result" aria-live="polite">
          <Consequences />
          {scenario && (
            <Button
              icon={Hammer}
              onClick={() => {
                onClose();
                attempt(
                  "The lab could not be opened.",
                  openInLab(workspace.session.connection, scenario),
                );
              }}
            >
              Break it in the lab
            </Button>
          )}
          {scenario && changed.length > 0 && (
            <>
              <Button
                icon={GitCompareArrows}
                onClick={() => {
                  onClose();
                  attempt(
                    "It could not be compared.",
                    compare(workspace.session.connection, scenario, variants),
                  );
                }}
              >
                Compare with the original
              </Button>
              <Button
                icon={RotateCcw}
                onClick={() => workspace.changeSettings(withoutChanges(changed))}
              >
                Back to the original
              </Button>
            </>
          )}
        </div>
      </div>
    </Dialog>
  );
}
