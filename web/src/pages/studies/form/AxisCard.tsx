import { Plus, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Axis, Variant } from "../../../client/protocol/index.ts";
import type { PlannedAxis } from "../../../client/study/axes.ts";
import { Button, IconButton } from "../../../ui/Button.tsx";
import { Tick } from "../../../ui/Tick.tsx";
import { Code, Pairs, type Settable, Value } from "./controls.tsx";
import { PickButton } from "./Picker.tsx";

interface AxisCardProps {
  axis: Axis;
  planned?: PlannedAxis;
  settings: readonly Settable[];
  /** With null, removes it. */
  onChange(axis: Axis | null): void;
}

const MOST_LISTED = 8;

export function AxisCard({ axis, planned, settings, onChange }: AxisCardProps): ReactElement {
  const setting = settings.find(({ key }) => key === axis.settings[0]);
  const isPlain = axis.name === setting?.key && axis.settings.length === 1;
  const [named, setNamed] = useState(!isPlain);
  const label = axis.name === setting?.key ? setting.label : axis.name;
  const ticks = planned?.ticks.map(({ value }) => value) ?? [];
  const listed =
    ticks.length > MOST_LISTED ? [...ticks.slice(0, MOST_LISTED - 2), "…", ticks.at(-1)] : ticks;
  const isChoice =
    setting &&
    setting.options.length > 0 &&
    axis.values.every((value) => setting.options.some((option) => option.value === value));
  const isWord = setting?.range && !axis.values.some((value) => /^\d/.test(value));
  const hint = isWord
    ? `Each value is ${setting.range}.`
    : "A list with commas, or a range: 1 to 9 step 2, or 1 to 64 times 2.";
  const tie = (key: string): void => {
    setNamed(true);
    onChange({ ...axis, settings: [...axis.settings, key] });
  };
  return (
    <div className="axis-card" role="group" aria-label={`Axis ${label}`}>
      <div className="axis-head">
        {named || !isPlain ? (
          <input
            aria-label="Axis name"
            value={axis.name}
            onChange={(event) => onChange({ ...axis, name: event.target.value })}
          />
        ) : (
          <strong>{label}</strong>
        )}
        <IconButton icon={X} label={`Remove the axis ${label}`} onClick={() => onChange(null)} />
      </div>
      {axis.variants.length > 0 ? (
        <Variants {...{ axis, settings, onChange }} />
      ) : (
        <>
          <code className="muted">
            {axis.settings.join(", ") || `Replaces {${axis.name}} in the script`}
          </code>
          {isChoice ? (
            <div className="axis-choices">
              {setting.options.map(({ value, label: text }) => (
                <Tick
                  key={value}
                  label={text}
                  checked={axis.values.includes(value)}
                  onChange={(on) => {
                    const all = setting.options.map((option) => option.value);
                    onChange({
                      ...axis,
                      values: all.filter((one) => (one === value ? on : axis.values.includes(one))),
                    });
                  }}
                />
              ))}
            </div>
          ) : (
            <>
              <ValueList
                values={axis.values}
                hint={setting?.range}
                onChange={(values) => onChange({ ...axis, values })}
              />
              <p className="muted">
                {ticks.length > axis.values.length ? listed.join(", ") : hint}
              </p>
            </>
          )}
          {setting && !isChoice && (
            <PickButton
              title="Tie another setting to it"
              items={settings.filter(({ key }) => !axis.settings.includes(key))}
              onPick={tie}
            />
          )}
        </>
      )}
    </div>
  );
}

function ValueList(props: {
  values: string[];
  hint?: string;
  onChange(values: string[]): void;
}): ReactElement {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      aria-label="Values"
      title={props.hint}
      spellCheck={false}
      value={typed ?? props.values.join(", ")}
      onBlur={() => setTyped(null)}
      onChange={({ target: { value } }) => {
        setTyped(value);
        props.onChange(
          value
            .split(/[,;]/)
            .map((one) => one.trim())
            .filter(Boolean),
        );
      }}
    />
  );
}

export const blankVariant = (label: string): Variant => ({
  label,
  preset: null,
  script: null,
  set: {},
});

function Variants({ axis, settings, onChange }: Omit<AxisCardProps, "planned">): ReactElement {
  const { variants } = axis;
  const change = (changed: Variant[]): void => onChange({ ...axis, variants: changed });
  return (
    <>
      {variants.map((variant, index) => {
        const revise = (fields: Partial<Variant>): void =>
          change(variants.with(index, { ...variant, ...fields }));
        return (
          <details key={index} className="axis-variant">
            <summary>{variant.label || "No label"}</summary>
            <div className="study-fields">
              <Value label="Label" value={variant.label} onChange={(label) => revise({ label })} />
              <Pairs
                pairs={
                  variant.preset === null ? variant.set : { preset: variant.preset, ...variant.set }
                }
                known={settings}
                adds="Change a setting"
                onChange={({ preset: chosen = null, ...set }) => revise({ preset: chosen, set })}
              />
              <Code
                label={`Script of ${variant.label}`}
                placeholder="Its own script, if it has one"
                value={variant.script ?? ""}
                onChange={(script) => revise({ script: script || null })}
              />
              {variants.length > 1 && (
                <Button tone="quiet" icon={X} onClick={() => change(variants.toSpliced(index, 1))}>
                  Remove this variant
                </Button>
              )}
            </div>
          </details>
        );
      })}
      <Button
        tone="quiet"
        icon={Plus}
        onClick={() => change([...variants, blankVariant(`Variant ${variants.length + 1}`)])}
      >
        Add a variant
      </Button>
    </>
  );
}
