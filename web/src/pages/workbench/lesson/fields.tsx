import type { ReactElement, ReactNode } from "react";
import { useSessionState } from "../../../session/context.ts";
import { partsOnStage } from "../../../stage/parts/names.ts";
import { choicesOf } from "../../../ui/settings.ts";
import { Tick } from "../../../ui/Tick.tsx";
import { ValueControl } from "../../../ui/ValueControl.tsx";
import type { Form } from "./lines.ts";

interface FieldsProps {
  form: Form;
  change: (changed: Partial<Form>) => void;
}

function Grouped({ items }: { items: { key: string; label: string; group: string }[] }): ReactNode {
  return [...new Set(items.map(({ group }) => group))].map((group) => (
    <optgroup key={group} label={group}>
      {items
        .filter((item) => item.group === group)
        .map(({ key, label }) => (
          <option key={key} value={key}>{`${label} (${key})`}</option>
        ))}
    </optgroup>
  ));
}

export function SceneFields({ form, change }: FieldsProps): ReactElement {
  const frame = useSessionState((state) => state.frame);
  const others = (part: string): string[] => form.parts.filter((other) => other !== part);
  return (
    <>
      <fieldset>
        <legend>Parts to outline</legend>
        {(frame ? partsOnStage(frame) : []).map((part) => (
          <Tick
            key={part}
            label={part}
            checked={form.parts.includes(part)}
            onChange={(on) => change({ parts: on ? [...others(part), part] : others(part) })}
          />
        ))}
      </fieldset>
      <Tick
        label="Hurry through this scene's steps"
        checked={form.hurry}
        onChange={(hurry) => change({ hurry })}
      />
    </>
  );
}

export function AnswerFields({ form, change }: FieldsProps): ReactElement {
  const metrics = useSessionState(({ catalog }) => catalog?.metrics) ?? [];
  return (
    <>
      <label>
        Answer
        <select value={form.metric} onChange={(event) => change({ metric: event.target.value })}>
          <option value="">The outcome of the next read, scan, comparison or recovery</option>
          <Grouped items={metrics} />
        </select>
      </label>
      {form.metric && (
        <Tick
          label="Count only what this scene adds"
          checked={form.added}
          onChange={(added) => change({ added })}
        />
      )}
    </>
  );
}

export function SettingFields({ form, change }: FieldsProps): ReactElement {
  const settings = useSessionState(({ catalog }) => catalog?.settings) ?? [];
  const named = (key: string): (typeof settings)[number] | undefined =>
    settings.find((setting) => setting.key === key);
  const setting = named(form.key);
  const choices = setting ? choicesOf(setting) : [];
  return (
    <>
      <label>
        Setting
        <select
          value={form.key}
          onChange={({ target: { value: key } }) =>
            change({ key, value: named(key)?.default ?? "" })
          }
        >
          <Grouped items={settings} />
        </select>
      </label>
      <label>
        Value
        <ValueControl
          value={form.value}
          choices={choices}
          onChange={(value) => change({ value })}
        />
      </label>
    </>
  );
}
