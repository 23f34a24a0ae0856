import { type ReactElement, useState } from "react";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { plainText } from "../../ui/format.ts";
import { settingOf, settingsOf } from "../../ui/settings.ts";
import { scenarioOf, variedKeys } from "./comparison.ts";
import { type DeskProps, useEachVariant } from "./variants.ts";

type DialogProps = DeskProps & { onClose: () => void };

/** Chooses the settings that get a field above each stage. */
export function VaryDialog({ desk, comparison, catalog, onClose }: DialogProps): ReactElement {
  const { scenario, variants } = comparison;
  const states = useEachVariant(desk, ({ review }) => review?.analysis.settings);
  const varied = variedKeys(variants, catalog);
  const [search, setSearch] = useState("");
  const [first] = useState(varied);

  const vary = (key: string): void => {
    const inherited = key === "preset" ? scenario.preset : scenario.set[key];
    desk.edit({
      variants: variants.map((changes, index) => ({
        ...changes,
        [key]: inherited ?? states[index]?.[key]?.value ?? "",
      })),
    });
  };
  const share = (key: string): void => {
    const value = variants[0]?.[key];
    const known = settingsOf(catalog).some((setting) => setting.key === key);
    desk.edit({
      scenario: scenarioOf(scenario, value !== undefined && known ? { [key]: value } : {}),
      variants: variants.map((changes) =>
        Object.fromEntries(Object.entries(changes).filter(([other]) => other !== key)),
      ),
    });
  };

  const words = search.toLowerCase().split(/\s+/);
  const listed = [
    ...first.map((key) => settingOf(catalog, key)),
    ...settingsOf(catalog).filter(({ key }) => !first.includes(key)),
  ].filter(({ key, label, group }) =>
    words.every((word) => `${key} ${label} ${group}`.toLowerCase().includes(word)),
  );
  return (
    <Dialog title="Settings to vary" onClose={onClose}>
      <div className="vary-search">
        <p className="muted">
          Each gets a field above every stage. One that you untick keeps A’s value.
        </p>
        <input
          type="search"
          aria-label="Search the settings"
          placeholder="Search the settings"
          data-autofocus
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </div>
      <div className="dialog-body vary-list">
        {listed.map(({ key, label, group, help }) => (
          <label key={key} title={plainText(help)}>
            <input
              type="checkbox"
              checked={varied.includes(key)}
              onChange={(event) => (event.target.checked ? vary(key) : share(key))}
            />
            {label} <span className="muted">{group}</span>
          </label>
        ))}
        {listed.length === 0 && <p className="muted">No setting matches.</p>}
      </div>
    </Dialog>
  );
}

/** What is typed is applied however the dialog is closed, so that none of it is lost. */
export function ScriptDialog({
  desk,
  comparison: { scenario },
  onClose,
}: DialogProps): ReactElement {
  const [title, setTitle] = useState(scenario.title);
  const [script, setScript] = useState(scenario.script);
  const apply = (): void => {
    if (title !== scenario.title || script !== scenario.script) {
      desk.edit({ scenario: { ...scenario, title, script } });
    }
    onClose();
  };
  return (
    <Dialog title="The script that all variants run" onClose={apply}>
      <div className="dialog-body script-form">
        <input
          aria-label="Title"
          placeholder="Title"
          value={title}
          onChange={(event) => setTitle(event.target.value)}
        />
        <textarea
          aria-label="Script"
          rows={12}
          spellCheck={false}
          data-autofocus
          value={script}
          onChange={(event) => setScript(event.target.value)}
        />
        <Button tone="primary" onClick={apply}>
          Run
        </Button>
      </div>
    </Dialog>
  );
}
