import { readFileSync } from "node:fs";
import type { Core } from "../../web/src/client/core.ts";
import { formatLink, type Link, WORKBENCH } from "../../web/src/client/link.ts";
import { Phrasebook } from "../../web/src/client/narration.ts";
import { anchorOf } from "../../web/src/client/position.ts";
import { inputError } from "../../web/src/client/problem.ts";
import type { Scenario } from "../../web/src/client/protocol/index.ts";
import { bundledNames, bundledPath } from "../bundled.ts";
import { defineCommand, EXIT, wholeNumber } from "../command.ts";
import { print, printError } from "../output.ts";
import { openCore } from "../package.ts";
import { openScenario, SCENARIO_OPERAND, SCENARIO_OPTIONS } from "../scenario.ts";
import { DEFAULT_PORT, localAddress } from "../server.ts";
import { bundledTraces } from "../trace-sources.ts";

const DEFAULT_BASE = localAddress(DEFAULT_PORT);
const UNITS_PER_CALL = 1_000;
/** A few seconds of simulation. */
const MOST_UNITS = 2_000_000;

export const link = defineCommand({
  name: "link",
  summary: "Print a link that opens a scenario in the page",
  operands: SCENARIO_OPERAND,
  options: {
    ...SCENARIO_OPTIONS,
    base: { value: "URL", help: `Where the site is hosted (default ${DEFAULT_BASE})` },
    line: { value: "N", help: "The script line to open at, from 1" },
    step: { value: "N", help: "The step to open at" },
  },
  async run({ SCENARIO }, options) {
    const base = siteAddress(options.base ?? DEFAULT_BASE);
    const step = options.step
      ? wholeNumber("--step", options.step, Number.MAX_SAFE_INTEGER)
      : undefined;
    const line = options.line
      ? wholeNumber("--line", options.line, Number.MAX_SAFE_INTEGER)
      : undefined;
    if (line !== undefined && step !== undefined) {
      throw inputError("--line and --step both say where to open.", "Give one of them.");
    }
    const core = await openCore();
    const { scenario } = await openScenario(core, SCENARIO, options);
    const packed = new Phrasebook(core, lessonTexts()).pack(scenario);
    const place = step ? placeOf(core, scenario, step) : {};
    const at = line === undefined ? undefined : { line, offset: 0 };
    print(formatLink({ page: WORKBENCH, packed, at, ...place }, base));
    const own = core.traces
      .lines(scenario.script)
      .flatMap(({ reference: { name, id } }) => (id || !bundledTraces().has(name) ? name : []));
    if (own.length > 0)
      printError(`note: The link holds no trace. Send ${[...new Set(own)].join(", ")} too.`);
    return EXIT.ok;
  },
});

/** The step by its script line. It stays a number if only a trace or a long run leads to it. */
function placeOf(core: Core, scenario: Scenario, step: number): Pick<Link, "at" | "step"> {
  const simulation = core.load(scenario, { seekable: false });
  let progress = simulation.advance(UNITS_PER_CALL);
  // Only the step after it shows whether it ends its line.
  for (let units = 0; units < MOST_UNITS; units += UNITS_PER_CALL) {
    if (progress.state !== "running" || progress.steps > step) break;
    progress = simulation.advance(UNITS_PER_CALL);
  }
  const overview = simulation.overview();
  simulation.free();
  const isKnown = progress.steps > step || progress.state === "finished";
  return isKnown ? { at: anchorOf(step, { progress, overview }) } : { step };
}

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
