import { SlidersHorizontal } from "lucide-react";
import type { ReactElement } from "react";
import { useShallow } from "zustand/react/shallow";
import { useSessionState } from "../../../session/context.ts";
import { problemsOf } from "../../../session/state.ts";
import { Button } from "../../../ui/Button.tsx";
import { Prose } from "../../../ui/Prose.tsx";
import { useWorkspace, useWorkspaceState } from "../../../workspace/context.ts";
import { ProblemNote } from "../../../workspace/ProblemNote.tsx";
import { Field, problemKey, SettingField } from "../../../workspace/SettingField.tsx";
import { showDialog } from "../layout.ts";
import { DesignParts } from "./DesignParts.tsx";
import { OwnSchemes } from "./OwnSchemes.tsx";
import "./settings.css";

/** The preset and the primary settings that apply, with every problem that is not the script's. */
export function Machine(): ReactElement {
  const workspace = useWorkspace();
  const preset = useWorkspaceState(({ work }) => work?.scenario.preset);
  const set = useWorkspaceState(({ work }) => work?.scenario.set) ?? {};
  const catalog = useSessionState((state) => state.catalog);
  const analysis = useSessionState(({ review }) => review?.analysis);
  const problems = useSessionState(useShallow(problemsOf));

  const applying = (catalog?.settings ?? []).filter(
    ({ key, primary }) => primary && analysis?.settings[key]?.applies !== false,
  );
  const shown = applying.filter(({ key }) => key in set || !analysis?.unused.includes(key));
  const fields = ["preset", ...shown.map(({ key }) => key)];
  const homeless = problems.filter(
    (problem) => problem.site.in !== "script" && !fields.includes(problemKey(problem) ?? ""),
  );
  const hiddenChanges = Object.keys(set).filter((key) => !fields.includes(key)).length;

  return (
    <div className="machine">
      <div className="panel-head">
        <h2>Machine</h2>
        <Button tone="quiet" icon={SlidersHorizontal} onClick={() => showDialog("settings")}>
          All settings
          {hiddenChanges > 0 && (
            <span className="count" title="Other settings that differ from the preset">
              {hiddenChanges}
            </span>
          )}
        </Button>
      </div>
      <div className="machine-fields">
        {homeless.map((problem, index) => (
          <ProblemNote key={index} problem={problem} />
        ))}
        {catalog && preset !== undefined && (
          <Field
            name="preset"
            label="Preset"
            hint="The machine that the other settings start from."
            value={preset}
            choices={catalog.presets.map(({ name, title }) => ({ value: name, label: title }))}
            onChange={(chosen) => workspace.edit({ preset: chosen })}
          />
        )}
        {preset !== undefined && <OwnSchemes preset={preset} set={set} settings={applying} />}
        {analysis && shown.map((info) => <SettingField key={info.key} info={info} />)}
        <DesignParts />
        {analysis?.notes.map((note) => (
          <p key={note} className="setting-note">
            <Prose text={note} />
          </p>
        ))}
      </div>
    </div>
  );
}
