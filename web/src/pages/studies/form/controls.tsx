// The labelled controls of the study's form.
import { X } from "lucide-react";
import { type ReactElement, type ReactNode, useId } from "react";
import type { SettingInfo } from "../../../client/protocol/index.ts";
import { IconButton } from "../../../ui/Button.tsx";
import { choicesOf, type Option } from "../../../ui/settings.ts";
import { ValueControl } from "../../../ui/ValueControl.tsx";
import { type Pickable, PickButton } from "./Picker.tsx";

interface ValueProps {
  label: string;
  value: string;
  /** With none, the value is typed. */
  options?: readonly Option[];
  hint?: string;
  onChange(value: string): void;
  children?: ReactNode;
}

export function Value({
  label,
  value,
  options = [],
  hint,
  onChange,
  children,
}: ValueProps): ReactElement {
  const shared = { id: useId(), value, title: hint };
  return (
    <div className="study-value">
      <label htmlFor={shared.id}>{label}</label>
      <ValueControl {...shared} choices={options} onChange={onChange} />
      {children}
    </div>
  );
}

export function Code(props: {
  label: string;
  value: string;
  placeholder?: string;
  onChange(text: string): void;
}): ReactElement {
  const { label, onChange, ...shown } = props;
  return (
    <textarea
      className="study-code"
      aria-label={label}
      spellCheck={false}
      {...shown}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

/** Something that takes a value: a setting, or an axis. */
export interface Settable extends Pickable {
  readonly options: readonly Option[];
  readonly present: string;
  readonly range?: string;
}

export function settable(info: SettingInfo, present = info.default): Settable {
  return { ...info, options: choicesOf(info), present };
}

interface PairsProps {
  pairs: Record<string, string>;
  known: readonly Settable[];
  /** What the button that adds one says. */
  adds: string;
  onChange(pairs: Record<string, string>): void;
}

export function Pairs({ pairs, known, adds, onChange }: PairsProps): ReactElement {
  const find = (key: string): Settable | undefined => known.find((item) => item.key === key);
  const without = (key: string): Record<string, string> =>
    Object.fromEntries(Object.entries(pairs).filter(([other]) => other !== key));
  return (
    <>
      {Object.entries(pairs).map(([key, value]) => {
        const { label = key, options, range } = find(key) ?? {};
        return (
          <Value
            key={key}
            {...{ label, value, options }}
            hint={range && `${key}: ${range}`}
            onChange={(changed) => onChange({ ...pairs, [key]: changed })}
          >
            <IconButton icon={X} label={`Remove ${label}`} onClick={() => onChange(without(key))} />
          </Value>
        );
      })}
      <PickButton
        title={adds}
        items={known.filter(({ key }) => !Object.hasOwn(pairs, key))}
        onPick={(key) => onChange({ ...pairs, [key]: find(key)?.present ?? "" })}
      />
    </>
  );
}
