import type { ChangeEvent, HTMLAttributes, ReactElement } from "react";
import type { Option } from "./settings.ts";

export interface ValueControlProps extends Omit<HTMLAttributes<HTMLElement>, "onChange"> {
  value: string;
  /** With none, the value is typed. */
  choices: readonly Option[];
  onChange: (value: string) => void;
}

/** A menu, which also shows a value that it does not offer, or a text box that reports each key. */
export function ValueControl({ choices, onChange, ...shared }: ValueControlProps): ReactElement {
  const report = ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>): void =>
    onChange(target.value);
  if (choices.length === 0) return <input {...shared} spellCheck={false} onChange={report} />;
  return (
    <select {...shared} onChange={report}>
      {!choices.some(({ value }) => value === shared.value) && <option>{shared.value}</option>}
      {choices.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
