import { join } from "node:path";
import type { Core } from "../../web/src/client/core.ts";
import { inputError } from "../../web/src/client/problem.ts";
import { chartData } from "../../web/src/client/study/chart.ts";
import { type Findings, studyCsv, studyJson } from "../../web/src/client/study/export.ts";
import { studyNotes } from "../../web/src/client/study/notes.ts";
import { troubles, valueTables } from "../../web/src/client/study/summary.ts";
import { defineCommand, EXIT } from "../command.ts";
import { print, printError, printFile, table } from "../output.ts";
import { CORE_WASM, openCore } from "../package.ts";
import { type Contents, protectInputs, saveFiles } from "../save.ts";
import { SCENARIO_OPTIONS } from "../scenario.ts";
import { fingerprints, Journal, readShard, runsOfShard } from "../study/journal.ts";
import { openStudy } from "../study/open.ts";
import { JOBS_OPTION, readJobs, runAll } from "../study/pool.ts";
import { TRACE_FILE_OPTIONS } from "../trace-sources.ts";

const OUTPUTS = ["results.csv", "results.json", "figure.svg", "figure.png"] as const;

export const sweep = defineCommand({
  name: "sweep",
  summary: "Run every point of a study, and write its table and figure",
  operands: { STUDY: "A file, a bundled study, papers/PAPER/FIGURE, a link in quotes, or -" },
  options: {
    out: { value: "FOLDER", help: "Where runs and results are kept; by default, NAME.sweep" },
    shard: { value: "I/N", help: "Make only the Ith of N shares of the runs" },
    merge: { help: "Run nothing: write the results from the shards' runs" },
    ...JOBS_OPTION,
    ...SCENARIO_OPTIONS,
    ...TRACE_FILE_OPTIONS,
    csv: { help: "Print the results as CSV" },
    json: { help: "Print the results as JSON" },
  },
  async run({ STUDY }, options) {
    for (const pair of ["shard merge", "shard csv", "shard json", "csv json"]) {
      const [first = "", second = ""] = pair.split(" ");
      if (!(first in options && second in options)) continue;
      throw inputError(`--${first} and --${second} do not go together.`, "Leave one out.");
    }
    const jobs = readJobs(options.jobs);
    const shard = options.shard === undefined ? undefined : readShard(options.shard);
    const core = await openCore();
    const { name, study, plan, traceFiles, where } = await openStudy(core, STUDY, options);
    const out = options.out ?? `${name}.sweep`;
    const journal = new Journal(out, await fingerprints(CORE_WASM, traceFiles), shard);
    protectInputs(
      [STUDY, ...new Set([...traceFiles.values()].flat().filter(Boolean))],
      [journal.path, ...OUTPUTS.map((file) => join(out, file))],
    );
    await journal.index(plan.runs);
    const mine = shard ? runsOfShard(plan.runs, shard) : plan.runs;
    // What was refused or failed is tried again: its cause may have been a missing file.
    const left = mine.filter(({ key }) =>
      options.merge ? !journal.statusOf(key) : journal.statusOf(key) !== "ok",
    );
    if (options.merge && left.length > 0) {
      throw inputError(
        `${out} lacks ${left.length} of the ${mine.length} runs, for this study, these traces and this build.`,
        "Finish the other shards, or leave out --merge to make the missing runs here.",
      );
    }
    await runAll(left, jobs, (run, result) => journal.keep(run, result), where);
    if (left.length > 0) await journal.index(left);
    printError(`Runs: ${left.length} made, ${mine.length - left.length} already in ${out}.`);
    const statuses = mine.map(({ key }) => journal.statusOf(key));
    const findings = { study, plan, results: journal };
    if (!shard) tellTroubles(findings);
    if (!shard && statuses.every((status) => status === "refused")) return EXIT.badInput;
    if (!shard) await writeResults(core, findings, out, options);
    return statuses.includes("failed") ? EXIT.fault : EXIT.ok;
  },
});

function tellTroubles({ plan, results }: Findings): void {
  for (const note of studyNotes(plan, results)) printError(`note: ${note}`);
  for (const { status, text, places } of troubles(plan, results)) {
    const more = places.length > 1 ? ` and ${places.length - 1} more` : "";
    printError(`${status} (${places[0]?.name}${more}): ${text}`);
  }
}

async function writeResults(
  core: Core,
  findings: Findings,
  out: string,
  wanted: { csv?: boolean; json?: boolean },
): Promise<void> {
  const { study } = findings;
  const { metrics, version } = core.catalog();
  const chart = chartData({ ...findings, metrics });
  // React, D3 and the renderer are loaded only by the command that draws.
  const { chartSvg } = await import("../../web/src/charts/svg.tsx");
  const { chartPng } = await import("../study/png.ts");
  const about = { title: study.scenario.title, version, study: core.printStudy(study) };
  const svg = chartSvg(chart, about);
  const files: Record<(typeof OUTPUTS)[number], Contents> = {
    "results.csv": studyCsv(core, findings),
    "results.json": studyJson(core, findings),
    "figure.svg": svg,
    "figure.png": await chartPng(svg, about),
  };
  await saveFiles(Object.fromEntries(OUTPUTS.map((name) => [join(out, name), files[name]])));
  const tables = valueTables(chart).map(({ title, head, rows }) => {
    const lines = rows.map(({ label, cells }) => [label, ...cells.map(({ text }) => text)]);
    return `${title}\n${table(
      [head, ...lines],
      head.map((_, column) => column + 1),
    )}`;
  });
  if (wanted.csv || wanted.json)
    await printFile(join(out, wanted.csv ? "results.csv" : "results.json"));
  else print([study.scenario.title, ...tables].filter(Boolean).join("\n\n"));
  printError(`Wrote ${OUTPUTS.join(", ")} in ${out}.`);
}
