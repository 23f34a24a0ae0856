import { RotateCcw } from "lucide-react";
import { type ReactElement, type ReactNode, useId } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Problem, SettingInfo } from "../client/protocol/index.ts";
import { useSessionState } from "../session/context.ts";
import { problemsOf } from "../session/state.ts";
import { IconButton } from "../ui/Button.tsx";
import { plainText } from "../ui/format.ts";
import { Prose } from "../ui/Prose.tsx";
import { SettingControl } from "../ui/SettingControl.tsx";
import { choicesOf, type Option } from "../ui/settings.ts";
import { useWorkspace, useWorkspaceState } from "./context.ts";
import { ProblemNote } from "./ProblemNote.tsx";
import "./setting-field.css";

/** The key of the setting or top-level field that a problem is about. */
export const problemKey = ({ site }: Problem): string | null => ("key" in site ? site.key : null);

interface FieldProps {
  name: string;
  label: string;
  hint: string;
  value: string;
  /** With none, the value is typed. */
  choices: readonly Option[];
  changed?: boolean;
  onChange: (value: string) => void;
  /** What is said under the label and control. */
  children?: ReactNode;
}

/** A labelled control with the problems that concern it. */
export function Field(props: FieldProps): ReactElement {
  const { name, label, hint, value, choices, changed, onChange, children } = props;
  const id = useId();
  const problems = useSessionState(
    useShallow((state) => problemsOf(state).filter((problem) => problemKey(problem) === name)),
  );
  const shared = {
    id,
    title: plainText(hint),
    "aria-invalid": problems.length > 0,
    "aria-describedby": `${id}-problems`,
  };
  return (
    <div className="setting" data-changed={changed || undefined}>
      <label htmlFor={id}>{label}</label>
      <SettingControl {...shared} value={value} choices={choices} onChange={onChange} />
      {children}
      <div id={`${id}-problems`} className="setting-problems">
        {problems.map((problem, index) => (
          <ProblemNote key={index} problem={problem} atField />
        ))}
      </div>
    </div>
  );
}

interface SettingFieldProps {
  info: SettingInfo;
  /** Adds the help, range, source and a reset button. */
  explained?: boolean;
}

export function SettingField({ info, explained = false }: SettingFieldProps): ReactElement {
  const workspace = useWorkspace();
  const written = useWorkspaceState(({ work }) => work?.scenario.set[info.key]);
  const state = useSessionState(({ review }) => review?.analysis.settings[info.key]);
  const presetValue = state?.presetValue ?? info.default;
  const value = written ?? presetValue;
  const choiceHelp = info.choices.find((choice) => choice.value === value)?.help ?? "";
  const change = (chosen: string): void =>
    workspace.changeSettings({
      [info.key]: chosen === "" || chosen === presetValue ? null : chosen,
    });
  return (
    <Field
      name={info.key}
      label={info.label}
      hint={choiceHelp || info.help}
      value={value}
      choices={choicesOf(info)}
      changed={written !== undefined}
      onChange={change}
    >
      {explained && written !== undefined && (
        <IconButton
          icon={RotateCcw}
          label={`Reset ${info.label} to ${presetValue}`}
          onClick={() => change(presetValue)}
        />
      )}
      {explained && (
        <div className="setting-help">
          <p>
            <Prose text={`${info.help} ${choiceHelp} `} />
            {state?.applies === false && <em>It has no effect on this machine.</em>}
          </p>
          <p>
            <code>{info.key}</code>
            {info.kind !== "choice" && ` · ${info.range}`} · Default: {info.default} ({info.source})
            {presetValue !== info.default && ` · This preset: ${presetValue}`}
          </p>
        </div>
      )}
    </Field>
  );
}
