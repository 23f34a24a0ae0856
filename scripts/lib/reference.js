// docs/reference.md, written from what the core declares.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { fromRoot } from "./paths.js";
import { TaskError } from "./process.js";

/** @import { Catalog, CommandInfo, SettingInfo } from "../../web/src/client/protocol/index.ts" */

const PAGE = fromRoot("docs/reference.md");

/** @type {(text: string) => string} */
const code = (text) => (text ? `\`${text}\`` : "");

/** @type {(heads: string[], rows: string[][]) => string} */
const table = (heads, rows) =>
  [heads, heads.map(() => "---"), ...rows]
    .map((cells) => cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", " ")))
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");

/** @type {<Item extends { group: string }>(items: Item[], show: (items: Item[]) => string[]) => string[]} */
const byGroup = (items, show) =>
  [...new Set(items.map(({ group }) => group))].flatMap((group) => [
    `### ${group}`,
    ...show(items.filter((item) => item.group === group)),
  ]);

/** @type {(settings: SettingInfo[]) => string[]} */
const settingTables = (settings) => [
  table(
    ["Setting", "Default", "Values", "Meaning", "Source"],
    settings.map((it) => [code(it.key), code(it.default), it.range, it.help, it.source]),
  ),
  ...settings
    .filter(({ choices }) => choices.length > 0)
    .map(({ key, choices }) =>
      table(
        [code(key), "Name", "Meaning"],
        choices.map(({ value, label, help }) => [code(value), label, help]),
      ),
    ),
];

/** @type {(groups: Catalog["groups"], members: SettingInfo[]) => string} */
const explainedIn = (groups, [first]) => {
  const topic = groups.find(({ name }) => name === first?.group)?.manual ?? "";
  return `[How this part of the model works](${topic.replace(/#|$/, ".md$&")})`;
};

/** @type {(commands: CommandInfo[]) => string[]} */
const commandTable = (commands) => [
  table(
    ["Form", "Meaning", "Example"],
    commands.map(({ usage, help, example }) => [code(usage), help, code(example)]),
  ),
];

/** @type {(catalog: Catalog) => string} */
const render = ({ presets, settings, groups, commands, targets, metrics }) =>
  [
    "# Reference",
    "Every preset, setting, script command and metric. `npm run docs` writes this page from the " +
      "declarations in the core, so change those and not the page.",
    "## Presets",
    table(
      ["Preset", "Machine"],
      presets.map(({ name, title }) => [code(name), title]),
    ),
    "## Settings",
    "A scenario's `[set]` table and `--set` use these keys. A preset may replace a default.",
    ...byGroup(settings, (members) => [explainedIn(groups, members), ...settingTables(members)]),
    "## Script commands",
    ...byGroup(commands, commandTable),
    "## Attack targets",
    ...commandTable(targets),
    "## Metrics",
    "A report holds those that apply to its run. `expect` lines use the same keys.",
    ...byGroup(metrics, (group) => [
      table(
        ["Metric", "Unit", "Meaning"],
        group.map(({ key, unit, help }) => [code(key), unit, help]),
      ),
    ]),
  ].join("\n\n") + "\n";

/** @type {() => Promise<string>} */
const currentPage = async () => {
  /** @type {typeof import("../../cli/library.ts")} */
  const library = await import(pathToFileURL(fromRoot("dist/node/index.js")).href);
  return render((await library.openCore()).catalog());
};

/** @type {() => Promise<void>} */
export const writeReference = async () => writeFileSync(PAGE, await currentPage());

/** @type {() => Promise<void>} */
export const checkReference = async () => {
  if (existsSync(PAGE) && readFileSync(PAGE, "utf8") === (await currentPage())) return;
  throw new TaskError('docs/reference.md is stale: run "npm run docs"');
};
