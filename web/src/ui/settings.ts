// Settings and their values in the words that forms and tables use.
import type { Catalog, SettingInfo } from "../client/protocol/index.ts";

export interface Option {
  readonly value: string;
  readonly label: string;
}

export interface Setting extends Pick<SettingInfo, "key" | "label" | "group" | "help"> {
  /** With none, the value is typed. */
  choices: readonly Option[];
}

const FLAG_CHOICES = [
  { value: "false", label: "Off" },
  { value: "true", label: "On" },
];

export const choicesOf = ({ kind, choices }: SettingInfo): readonly Option[] =>
  kind === "flag" ? FLAG_CHOICES : choices;

/** The preset, and every setting. */
export function settingsOf(catalog: Catalog): Setting[] {
  const preset = {
    key: "preset",
    label: "Preset",
    group: "Machine",
    help: "The machine that the other settings start from.",
    choices: catalog.presets.map(({ name, title }) => ({ value: name, label: title })),
  };
  return [preset, ...catalog.settings.map((info) => ({ ...info, choices: choicesOf(info) }))];
}

/** A key that the catalog lacks still gets a field, in which the core's refusal can be shown. */
export function settingOf(catalog: Catalog, key: string): Setting {
  const known = settingsOf(catalog).find((setting) => setting.key === key);
  return known ?? { key, label: key, group: "Unknown", help: "", choices: [] };
}

export function valueLabel({ choices }: Setting, value: string): string {
  return choices.find((choice) => choice.value === value)?.label ?? value;
}

export function describeChanges(
  catalog: Catalog,
  changes: Record<string, string>,
  joint: string,
): string {
  return Object.entries(changes)
    .map(([key, value]) => {
      const setting = settingOf(catalog, key);
      return `${setting.label}${joint}${valueLabel(setting, value)}`;
    })
    .join(", ");
}

/** What tells a variant from the others. A lone choice speaks for itself. */
export function variantName(catalog: Catalog, changes: Record<string, string>): string {
  const entries = Object.entries(changes).map(([key, value]) => {
    const setting = settingOf(catalog, key);
    const named = setting.choices.length > 0 && setting.choices !== FLAG_CHOICES;
    return named ? valueLabel(setting, value) : `${setting.label} ${valueLabel(setting, value)}`;
  });
  return entries.join(", ");
}
