import type { ReactElement, ReactNode } from "react";
import { useSessionState } from "../../../session/context.ts";
import { partsOnStage } from "../../../stage/parts/names.ts";
import type { Form } from "./lines.ts";

interface FieldsProps {
  form: Form;
  change: (changed: Partial<Form>) => void;
}

function Tick(props: {
  on: boolean;
  set: (on: boolean) => void;
  children: ReactNode;
}): ReactElement {
  return (
    <label className="tick">
      <input
        type="checkbox"
        checked={props.on}
        onChange={(event) => props.set(event.target.checked)}
      />
      {props.children}
    </label>
  );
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
            on={form.parts.includes(part)}
            set={(on) => change({ parts: on ? [...others(part), part] : others(part) })}
          >
            {part}
          </Tick>
        ))}
      </fieldset>
      <Tick on={form.hurry} set={(hurry) => change({ hurry })}>
        Hurry through this scene's steps
      </Tick>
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
        <Tick on={form.added} set={(added) => change({ added })}>
          Count only what this scene adds
        </Tick>
      )}
    </>
  );
}

export function SettingFields({ form, change }: FieldsProps): ReactElement {
  const settings = useSessionState(({ catalog }) => catalog?.settings) ?? [];
  const named = (key: string): (typeof settings)[number] | undefined =>
    settings.find((setting) => setting.key === key);
  const choices = named(form.key)?.choices ?? [];
  const value = {
    value: form.value,
    onChange: (event: { target: { value: string } }) => change({ value: event.target.value }),
  };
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
        {choices.length > 0 ? (
          <select {...value}>
            {choices.map((choice) => (
              <option key={choice.value} value={choice.value}>
                {choice.label}
              </option>
            ))}
          </select>
        ) : (
          <input {...value} />
        )}
      </label>
    </>
  );
}
