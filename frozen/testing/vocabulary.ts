// Every name that a user's files and scripts may rely on. Each is a key, so that more can be added.
import { bundledNames } from "../../cli/bundled.ts";
import { COMMANDS } from "../../cli/commands/index.ts";
import * as library from "../../cli/library.ts";
import { offchip } from "../../cli/testing/offchip.ts";
import { core } from "./observers.ts";

const table = <Item>(items: Item[], entry: (item: Item) => [string, unknown]) =>
  Object.fromEntries(items.map(entry));
const names = (list: string[]) => table(list, (name) => [name, true]);

function presetValues(preset: string) {
  const { settings } = core.analyse({ title: "", preset, seed: "1", script: "", set: {} });
  return table(Object.entries(settings), ([key, { value }]) => [key, value]);
}

export function observeVocabulary() {
  const { settings, presets, metrics, commands, targets } = core.catalog();
  const traces = Object.entries(core.traces.choices());
  return {
    settings: table(settings, ({ key, kind, default: usual, choices, range }) => {
      const [, least, most] = /from (.+?) to (.+?)(?:, |$)/.exec(range) ?? [];
      const words =
        kind === "choice" ? choices.map(({ value }) => value) : (range.match(/(?<=, or ).+/) ?? []);
      return [key, { kind, default: usual, least, most, words: names(words) }];
    }),
    presets: table(presets, ({ name }) => [name, presetValues(name)]),
    metrics: table(metrics, ({ key, unit }) => [key, unit]),
    commands: table(commands, ({ name, usage }) => [name, names(usage.match(/\w+(?==)/g) ?? [])]),
    targets: names(targets.map(({ name }) => name)),
    traces: table(traces, ([kind, choices]) => [kind, names(choices.map(({ name }) => name))]),
    bundled: names(bundledNames()),
    flags: table([...COMMANDS], ({ name }) => [
      name,
      names(offchip(name, "--help").stdout.match(/(?<=\[)--[\w-]+/g) ?? []),
    ]),
    exports: names(Object.keys(library)),
  };
}
