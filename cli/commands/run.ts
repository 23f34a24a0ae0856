import { describePlace } from "../../web/src/client/problem.ts";
import type { Report } from "../../web/src/client/protocol/index.ts";
import { runScenario } from "../../web/src/client/run.ts";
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

export const run = defineCommand({
  name: "run",
  summary: "Run a scenario and report its outcomes and metrics",
  operands: SCENARIO_OPERAND,
  options: {
    ...SCENARIO_OPTIONS,
    json: { help: "Print the report as JSON" },
  },
  async run({ SCENARIO }, options) {
    const core = await openCore();
    const input = await openScenario(core, SCENARIO, options);
    let report: Report;
    try {
      report = runScenario(core, input.scenario);
    } catch (error) {
      throw input.locate(error);
    }
    if (options.json) printJson(report);
    else print(formatReport(input.scenario, report, core.catalog().metrics));
    warnOfOtherDigest(input, report);
    return reportFailures(input, report) ? EXIT.checkFailed : EXIT.ok;
  },
});

function warnOfOtherDigest({ link, changed }: ScenarioInput, { digest, version }: Report): void {
  if (changed || !link?.digest || link.digest === digest) return;
  printError(
    `Warning: this result (digest ${digest}, Offchip ${version}) differs from the one that ` +
      `the link's sender saw (digest ${link.digest}).`,
  );
}

function reportFailures({ name, file, link }: ScenarioInput, { expectations }: Report): boolean {
  const failures = expectations.filter(({ passed }) => !passed);
  for (const { line, command, found } of failures) {
    const site = { in: "script", line, column: 1 } as const;
    const place = describePlace(site, link ? { name } : { name, file });
    printError(`${place}: "${command}" failed: found ${found}`);
  }
  return failures.length > 0;
}
