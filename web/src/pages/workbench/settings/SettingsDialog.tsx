import { type ReactElement, useState } from "react";
import type { SettingInfo } from "../../../client/protocol/index.ts";
import { useSessionState } from "../../../session/context.ts";
import { Button } from "../../../ui/Button.tsx";
import { Dialog } from "../../../ui/Dialog.tsx";
import { ManualLink } from "../../../ui/ManualLink.tsx";
import { useWorkspace, useWorkspaceState } from "../../../workspace/context.ts";
import { ProblemNote } from "../../../workspace/ProblemNote.tsx";
import { Field, problemKey, SettingField } from "../../../workspace/SettingField.tsx";
import "./settings.css";

const SEED_HELP = "Keys and random workloads come from it, so one seed always gives one run.";

export default function SettingsDialog({ onClose }: { onClose: () => void }): ReactElement {
  const workspace = useWorkspace();
  const settings = useSessionState(({ catalog }) => catalog?.settings) ?? [];
  const allGroups = useSessionState(({ catalog }) => catalog?.groups) ?? [];
  const problems = useSessionState(({ review }) => review?.problems) ?? [];
  const scenario = useWorkspaceState(({ work }) => work?.scenario);
  const [query, setQuery] = useState("");
  const [changedOnly, setChangedOnly] = useState(false);

  const set = scenario?.set ?? {};
  const words = query.toLowerCase().split(/\s+/);
  const matches = (...texts: string[]): boolean =>
    words.every((word) => texts.join(" ").toLowerCase().includes(word));
  const isListed = ({ key, label, group, help, choices }: SettingInfo): boolean =>
    (!changedOnly || key in set) &&
    matches(key, label, group, help, ...choices.map((choice) => choice.label));
  const listed = settings.filter(isListed);
  const groups = allGroups.filter(({ name }) => listed.some(({ group }) => group === name));
  const showSeed = !changedOnly && matches("seed", SEED_HELP);
  const unlisted = problems.filter(
    (problem) =>
      problem.site.in === "setting" && !listed.some(({ key }) => key === problemKey(problem)),
  );

  return (
    <Dialog title="All settings" size="large" onClose={onClose}>
      <div className="settings-filter">
        <input
          type="search"
          aria-label="Search settings"
          placeholder="Search by name, key or meaning"
          value={query}
          data-autofocus
          onChange={(event) => setQuery(event.target.value)}
        />
        <Button aria-pressed={changedOnly} onClick={() => setChangedOnly(!changedOnly)}>
          Changed only
        </Button>
        <Button
          disabled={Object.keys(set).length === 0}
          onClick={() => workspace.edit({ set: {} })}
        >
          Reset all
        </Button>
      </div>
      <div className="dialog-body all-settings">
        {unlisted.map((problem, index) => (
          <ProblemNote key={index} problem={problem} />
        ))}
        {groups.map(({ name: group, manual }) => (
          <div key={group} role="group" aria-label={group}>
            <div className="settings-head">
              <h3>{group}</h3>
              <ManualLink topic={manual} about={group} />
            </div>
            {listed
              .filter((info) => info.group === group)
              .map((info) => (
                <SettingField key={info.key} info={info} explained />
              ))}
          </div>
        ))}
        {showSeed && (
          <div>
            <h3>Scenario</h3>
            <Field
              name="seed"
              label="Seed"
              hint={SEED_HELP}
              value={scenario?.seed ?? ""}
              choices={[]}
              onChange={(seed) => workspace.edit({ seed })}
            >
              <p className="setting-help">{SEED_HELP}</p>
            </Field>
          </div>
        )}
        {listed.length === 0 && !showSeed && <p className="placeholder">No setting matches.</p>}
      </div>
    </Dialog>
  );
}
