import { Check, GitCompareArrows, RotateCcw, X } from "lucide-react";
import type { ReactElement } from "react";
import { useShallow } from "zustand/react/shallow";
import { COMPARE, formatLink } from "../../../client/link.ts";
import { PROMISES } from "../../../client/matrix.ts";
import type { Promise as DesignPromise, Scenario } from "../../../client/protocol/index.ts";
import { useSessionState } from "../../../session/context.ts";
import { problemsOf } from "../../../session/state.ts";
import { Button } from "../../../ui/Button.tsx";
import { Dialog } from "../../../ui/Dialog.tsx";
import { formatValue } from "../../../ui/format.ts";
import { Prose } from "../../../ui/Prose.tsx";
import { attempt } from "../../../ui/refusal.ts";
import type { Connection } from "../../../worker/connection.ts";
import { useWorkspace, useWorkspaceState } from "../../../workspace/context.ts";
import { ProblemNote } from "../../../workspace/ProblemNote.tsx";
import { Field, problemKey, SettingField } from "../../../workspace/SettingField.tsx";
import { useLayout } from "../layout.ts";
import "./design.css";

const NAMED = "memory.protection";
const COSTS = [
  "memory.metadata_bytes",
  "memory.metadata_share",
  "memory.on_chip_bytes",
  "memory.tree.levels",
];
/** What each promise means, and what it needs. */
const GOALS: [DesignPromise, string, string][] = [
  ["secrecy", "Memory and its bus give no data away", "Needs a cipher, and no pad used twice"],
  [
    "unlinkability",
    "Writing the same data again does not show",
    "Needs a pad from an address and a counter",
  ],
  [
    "integrity",
    "Changed or moved data is never used",
    "Needs a MAC of 32 bits or more, over address and counter, checked before use",
  ],
  ["freshness", "Old data is never used", "Needs integrity, and a tree with its root on chip"],
  [
    "flush-durability",
    "A power cut loses no flushed write",
    "Needs persistent memory, and persistence or a battery for the caches",
  ],
  [
    "durability",
    "The machine's battery saves every write",
    "Needs persistent memory, and a battery for the caches",
  ],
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

function Consequences(): ReactElement {
  const promises = useSessionState(({ review }) => review?.analysis.promises) ?? [];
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
      <ul aria-label="Promises">
        {GOALS.map(([goal, meaning, need]) => {
          const isKept = promises.includes(goal);
          const Icon = isKept ? Check : X;
          return (
            <li key={goal} data-kept={isKept}>
              <Icon role="img" aria-label={isKept ? "Promises" : "Does not promise"} />
              <span>
                <b>{PROMISES[goal]}</b> <small>{isKept ? meaning : need}</small>
              </span>
            </li>
          );
        })}
      </ul>
    </>
  );
}

export default function DesignDialog({ onClose }: { onClose: () => void }): ReactElement {
  const workspace = useWorkspace();
  const infos = useSessionState(({ catalog }) => catalog?.settings) ?? [];
  const analysis = useSessionState(({ review }) => review?.analysis);
  const problems = useSessionState(useShallow(problemsOf));
  const scenario = useWorkspaceState(({ work }) => work?.scenario);
  const opened = useLayout(({ part }) => part);

  const parts = analysis?.parts ?? [];
  const part = parts.find(({ name }) => name === opened) ?? parts[0];
  const named = infos.find(({ key }) => key === NAMED);
  const original = named?.choices.find(({ value }) => value === analysis?.settings[NAMED]?.value);
  const groups = new Set(
    infos
      .filter(({ key }) => parts.some(({ settings }) => settings.includes(key)))
      .map(({ group }) => group),
  );
  const set = scenario?.set ?? {};
  const changed = infos
    .filter(({ key, group }) => key !== NAMED && groups.has(group) && key in set)
    .map(({ key }) => key);
  const valuesOf = (value: (key: string) => string | undefined): Values =>
    Object.fromEntries(changed.map((key) => [key, value(key) ?? ""]));
  const variants = [
    valuesOf((key) => analysis?.settings[key]?.presetValue),
    valuesOf((key) => set[key]),
  ];
  const unchanged = Object.fromEntries(changed.map((key) => [key, null]));
  const shown = [NAMED, ...(part?.settings ?? [])];

  return (
    <Dialog title="The memory's design" size="large" onClose={onClose}>
      <div className="dialog-body design">
        <div className="design-choice">
          {named && (
            <Field
              name={NAMED}
              label="Start from"
              hint="A named design, with none of its parts changed."
              value={set[NAMED] ?? original?.value ?? ""}
              choices={named.choices}
              onChange={(name) => workspace.changeSettings({ ...unchanged, [NAMED]: name })}
            />
          )}
          {analysis?.notes.map((note) => (
            <p key={note} className="setting-note">
              <Prose text={note} />
            </p>
          ))}
          <div className="design-cards" role="group" aria-label="Parts">
            {parts.map(({ name, summary, settings }) => (
              <button
                key={name}
                type="button"
                aria-pressed={name === part?.name}
                data-changed={settings.some((key) => key in set) || undefined}
                onClick={() => useLayout.setState({ part: name })}
              >
                <b>{name}</b> {summary}
              </button>
            ))}
          </div>
          {problems
            .filter((problem) => !shown.includes(problemKey(problem) ?? ""))
            .map((problem, index) => (
              <ProblemNote key={index} problem={problem} />
            ))}
          <div className="all-settings" role="group" aria-label={part?.name}>
            {(part?.settings ?? [])
              .flatMap((key) => infos.find((info) => info.key === key) ?? [])
              .map((info) => (
                <SettingField key={info.key} info={info} explained />
              ))}
          </div>
        </div>
        <div className="design-result" aria-live="polite">
          <Consequences />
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
                title={original?.label}
                onClick={() => workspace.changeSettings(unchanged)}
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
