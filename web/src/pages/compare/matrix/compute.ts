// Fills the security matrix by running every attack against every choice in the catalog.
import { formatLink, WORKBENCH } from "../../../client/link.ts";
import { InputError } from "../../../client/problem.ts";
import type { Catalog, Choice, Outcome, Scenario } from "../../../client/protocol/index.ts";
import { variantName } from "../../../ui/settings.ts";
import type { RemoteService } from "../../../worker/connection.ts";
import { type Changes, scenarioOf } from "../comparison.ts";
import { attackTexts, FRONTS } from "./attacks.ts";
import { judge, type VerdictName, withoutAttack } from "./verdict.ts";

export interface Cell {
  verdict: VerdictName;
  /** The caption of the telling step, or why the attack cannot be run. */
  reason: string;
  link: string | null;
}

export interface Column extends Choice {
  changes: Changes;
  /** The other settings that vary from column to column, in words. */
  needs: string;
}

export interface Row {
  scenario: Scenario;
  /** The script's opening narration. */
  story: string;
  cells: Cell[];
}

export interface Table {
  title: string;
  setting: string;
  columns: Column[];
  rows: Row[];
}

const MOST_REMEDIES = 3;

/** Calls back with the tables so far: empty at first, then after each row. */
export async function computeMatrix(
  core: RemoteService,
  catalog: Catalog,
  show: (tables: Table[]) => void,
): Promise<void> {
  const tables: Table[] = [];
  for (const { folder, title, setting } of FRONTS) {
    const files = await Promise.all(attackTexts(folder).map((text) => core.parseScenario(text)));
    const rows = files.map(({ scenario }) => {
      return { scenario, story: /^\s*say\s+(.*)/im.exec(scenario.script)?.[1] ?? "", cells: [] };
    });
    const choices = catalog.settings.find(({ key }) => key === setting)?.choices;
    const [first] = rows;
    if (!choices || !first) continue;
    const machine = { ...first.scenario, script: "" };
    const forced = await Promise.all(
      choices.map(({ value }) => remedies(core, machine, setting, value)),
    );
    // Where one scheme needs another setting changed, every column says what it has there.
    const { settings } = await core.analyse(machine);
    const usual = Object.fromEntries(
      forced.flatMap(Object.keys).map((key) => [key, settings[key]?.value ?? ""]),
    );
    const columns = choices.map((choice, index) => ({
      ...choice,
      changes: { [setting]: choice.value, ...forced[index] },
      needs: variantName(catalog, { ...usual, ...forced[index] }),
    }));
    tables.push({ title, setting, columns, rows });
  }
  show(structuredClone(tables));
  for (const { columns, rows } of tables) {
    for (const row of rows) {
      for (const { label, changes } of columns) {
        const title = `${row.scenario.title}: ${label}`;
        row.cells.push(await runCell(core, { ...scenarioOf(row.scenario, changes), title }));
      }
      show(structuredClone(tables));
    }
  }
}

/** What else must change for a machine to take a choice, as the core's refusals advise. */
async function remedies(
  core: RemoteService,
  base: Scenario,
  key: string,
  value: string,
): Promise<Changes> {
  let forced: Changes = {};
  for (let tries = 0; tries < MOST_REMEDIES; tries++) {
    const { problems } = await core.analyse(scenarioOf(base, { ...forced, [key]: value }));
    const remedy = problems[0]?.remedy;
    if (!remedy || Object.hasOwn(remedy, key)) break;
    forced = { ...forced, ...remedy };
  }
  return forced;
}

async function runCell(core: RemoteService, scenario: Scenario): Promise<Cell> {
  try {
    const script = withoutAttack(scenario.script);
    const control = await run(core, { ...scenario, script });
    const { outcome, step } = await run(core, scenario);
    const { events } = await core.runner.frame(step, null);
    return {
      verdict: judge(outcome, control.outcome, script !== scenario.script),
      reason: events.at(-1)?.caption ?? "",
      link: formatLink({ page: WORKBENCH, packed: await core.packScenario(scenario), step }),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { verdict: "idle", reason: error.problems[0]?.cause ?? "", link: null };
  }
}

/** The script's last outcome, and the step that tells why: the first alarm, or else that outcome's. */
async function run(
  core: RemoteService,
  scenario: Scenario,
): Promise<{ outcome?: Outcome; step: number }> {
  await core.runner.load(scenario);
  let progress = await core.runner.advance();
  while (progress.state === "running") progress = await core.runner.advance();
  if (progress.problem) throw new InputError([progress.problem]);
  const { overview, report } = await core.runner.summary();
  const last = report.results.at(-1);
  return { outcome: last?.outcome, step: overview.alarms[0] ?? last?.step ?? 0 };
}
