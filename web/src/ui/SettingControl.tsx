import { type ReactElement, useState } from "react";
import { ValueControl, type ValueControlProps } from "./ValueControl.tsx";

/** A setting's menu, or a text box that reports a change on Enter or when it is left. */
export function SettingControl(props: ValueControlProps): ReactElement {
  const { value, choices, onChange } = props;
  const [draft, setDraft] = useState<string | null>(null);
  const commit = (): void => {
    if (draft !== null && draft.trim() !== value) onChange(draft.trim());
    setDraft(null);
  };
  return choices.length > 0 ? (
    <ValueControl {...props} />
  ) : (
    <ValueControl
      {...props}
      value={draft ?? value}
      onChange={setDraft}
      onBlur={commit}
      onKeyDown={(event) => event.key === "Enter" && commit()}
    />
  );
}
