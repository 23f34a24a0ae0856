import { readFileSync } from "node:fs";
import { formatLink, WORKBENCH } from "../../web/src/client/link.ts";
import { Phrasebook } from "../../web/src/client/narration.ts";
import { inputError } from "../../web/src/client/problem.ts";
import { bundledNames, bundledPath } from "../bundled.ts";
import { defineCommand, EXIT, wholeNumber } from "../command.ts";
import { print } from "../output.ts";
import { openCore } from "../package.ts";
import { openScenario, SCENARIO_OPERAND, SCENARIO_OPTIONS } from "../scenario.ts";
import { DEFAULT_PORT, localAddress } from "../server.ts";

const DEFAULT_BASE = localAddress(DEFAULT_PORT);

export const link = defineCommand({
  name: "link",
  summary: "Print a link that opens a scenario in the page",
  operands: SCENARIO_OPERAND,
  options: {
    ...SCENARIO_OPTIONS,
    base: { value: "URL", help: `Where the site is hosted (default ${DEFAULT_BASE})` },
    step: { value: "N", help: "The step to open at" },
  },
  async run({ SCENARIO }, options) {
    const base = siteAddress(options.base ?? DEFAULT_BASE);
    const step = options.step
      ? wholeNumber("--step", options.step, Number.MAX_SAFE_INTEGER)
      : undefined;
    const core = await openCore();
    const { scenario } = await openScenario(core, SCENARIO, options);
    const packed = new Phrasebook(core, lessonTexts()).pack(scenario);
    print(formatLink({ page: WORKBENCH, packed, step }, base));
    return EXIT.ok;
  },
});

function lessonTexts(): string[] {
  const lessons = bundledNames().filter((name) => name.startsWith("lessons/"));
  return lessons.map((name) => readFileSync(bundledPath(name), "utf8"));
}

function siteAddress(text: string): string {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    const fix = "Give the whole address, such as https://example.org/offchip/.";
    throw inputError(`--base "${text}" is not a web address.`, fix);
  }
  const url = new URL(text);
  // The site's files are found relative to its folder, which must therefore end in a slash.
  if (!/(\/|\.html?)$/.test(url.pathname)) url.pathname += "/";
  return url.href;
}
