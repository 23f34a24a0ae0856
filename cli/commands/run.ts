import { dirname } from "node:path";
import { describePlace, InputError, inputError } from "../../web/src/client/problem.ts";
import type { Report } from "../../web/src/client/protocol/index.ts";
import { defineCommand, EXIT } from "../command.ts";
import { print, printError, printJson } from "../output.ts";
import { openCore } from "../package.ts";
import { formatReport } from "../report.ts";
import {
  openScenario,
  SCENARIO_OPERAND,
  SCENARIO_OPTIONS,
  type ScenarioInput,
} from "../scenario.ts";
import { TRACE_OPTIONS } from "../trace-file.ts";
import { readTraces } from "../trace-run.ts";
import { assignFiles, tellIfAppended, TRACE_FILE_OPTIONS } from "../trace-sources.ts";

export const run = defineCommand({
  name: "run",
  summary: "Run a scenario and report its outcomes and metrics",
  operands: SCENARIO_OPERAND,
  options: {
    ...SCENARIO_OPTIONS,
    ...TRACE_FILE_OPTIONS,
    ...TRACE_OPTIONS,
    json: { help: "Print the report as JSON" },
  },
  async run({ SCENARIO }, { json, set, preset, seed, trace: files, ...options }) {
    const [stray] = files ? [] : Object.keys(options);
    if (stray)
      throw inputError(
        `--${stray} is about a --trace file, and there is none.`,
        "Add --trace FILE.",
      );
    const core = await openCore();
    const input = await openScenario(core, SCENARIO, { set, preset, seed });
    const folder = input.link ? undefined : dirname(SCENARIO);
    const { alone = input.bundled, ...reading } = options;
    const { script } = input.scenario;
    const assignment = await assignFiles(core, [script], {
      files,
      options: reading,
      folder,
      alone,
    });
    tellIfAppended(assignment, script, alone);
    const scenario = { ...input.scenario, script: assignment.rewrite(script) };
    let report: Report;
    try {
      report = await (await readTraces(core, scenario, assignment)).run();
    } catch (error) {
      throw isAboutScenario(error) ? input.locate(error) : error;
    }
    if (json) printJson(report);
    else print(formatReport(scenario, report, core.catalog().metrics));
    warnOfOtherDigest(input, report);
    return reportFailures(input, report) ? EXIT.checkFailed : EXIT.ok;
  },
});

/** A problem with a trace's file already names that file. */
function isAboutScenario(error: unknown): boolean {
  return (
    error instanceof InputError &&
    error.problems.some(({ site }) => !["file", "whole"].includes(site.in))
  );
}

function warnOfOtherDigest({ link, changed }: ScenarioInput, { digest, version }: Report): void {
  if (changed || !link?.digest || link.digest === digest) return;
  printError(
    `Warning: this result (digest ${digest}, Offchip ${version}) differs from the one that ` +
      `the link's sender saw (digest ${link.digest}).`,
  );
}

function reportFailures({ name, file, link }: ScenarioInput, { expectations }: Report): boolean {
  const unmet = expectations.filter(({ passed }) => !passed);
  for (const { line, command, skipped, found } of unmet) {
    const site = { in: "script", line, column: 1 } as const;
    const place = describePlace(site, link ? { name } : { name, file });
    const why = skipped ? "was skipped: the power cut came first" : `failed: found ${found}`;
    printError(`${place}: "${command}" ${why}`);
  }
  return unmet.some(({ skipped }) => !skipped);
}
