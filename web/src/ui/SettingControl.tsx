import { type AriaAttributes, type ReactElement, useState } from "react";

interface Props extends AriaAttributes {
  id: string;
  title?: string;
  value: string;
  /** With none, the value is typed. */
  choices: { value: string; label: string }[];
  onChange: (value: string) => void;
}

/** A setting's menu, or a text box that reports a change on Enter or when it is left. */
export function SettingControl({ value, choices, onChange, ...shared }: Props): ReactElement {
  const [draft, setDraft] = useState<string | null>(null);
  const commit = (): void => {
    if (draft !== null && draft.trim() !== value) onChange(draft.trim());
    setDraft(null);
  };
  return choices.length > 0 ? (
    <select {...shared} value={value} onChange={(event) => onChange(event.target.value)}>
      {!choices.some((choice) => choice.value === value) && <option>{value}</option>}
      {choices.map((choice) => (
        <option key={choice.value} value={choice.value}>
          {choice.label}
        </option>
      ))}
    </select>
  ) : (
    <input
      {...shared}
      value={draft ?? value}
      spellCheck={false}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => event.key === "Enter" && commit()}
    />
  );
}
