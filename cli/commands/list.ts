import type { Core } from "../../web/src/client/core.ts";
import { InputError } from "../../web/src/client/problem.ts";
import { readFileSync } from "node:fs";
import { bundledNames, bundledPath } from "../bundled.ts";
import { defineCommand, EXIT } from "../command.ts";
import { print, printJson, table } from "../output.ts";
import { openCore } from "../package.ts";

export const list = defineCommand({
  name: "list",
  summary: "List the bundled scenarios",
  operands: {},
  options: { json: { help: "Print the list as JSON" } },
  async run(_, options) {
    const core = await openCore();
    const scenarios = bundledNames().flatMap((name) => describe(core, name));
    if (options.json) printJson({ scenarios });
    else print(table(scenarios.map(({ name, title }) => [name, title])));
    return EXIT.ok;
  },
});

/** Leaves out the bundled files that are not scenarios. */
function describe(core: Core, name: string): { name: string; title: string }[] {
  try {
    const { title } = core.parseScenario(readFileSync(bundledPath(name), "utf8")).scenario;
    return [{ name, title }];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
