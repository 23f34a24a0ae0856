// `npm run bench -- [WORD]... [--json]` runs the cases whose "benchmark/case" holds every word.
// A benchmark is one file in `benchmarks/`; nothing needs to list it.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { print, printError, printJson, table } from "../cli/output.ts";
import { openCore } from "../cli/package.ts";
import { formatNumber } from "../cli/report.ts";
import type { Benchmark, Measurement } from "./benchmark.ts";

const FILES = import.meta.glob<Benchmark>("./benchmarks/*.ts", { eager: true, import: "default" });

const CASES = Object.entries(FILES).flatMap(([path, { title, cases }]) =>
  Object.entries(cases).map(([name, measure]) => {
    return { id: `${basename(path, ".ts")}/${name}`, title, measure };
  }),
);

async function measureHere(id: string): Promise<Measurement> {
  const found = CASES.find((candidate) => candidate.id === id);
  if (!found) throw new Error(`no case "${id}"`);
  const measurement = await found.measure(await openCore());
  return { ...measurement, "peak MiB": Math.round(process.resourceUsage().maxRSS / 1024) };
}

function measureApart(id: string): Measurement {
  const output = execFileSync(process.execPath, [fileURLToPath(import.meta.url), "--case", id], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  return JSON.parse(output) as Measurement;
}

function formatTable(results: [string, Measurement][]): string {
  const columns = [...new Set(results.flatMap(([, measurement]) => Object.keys(measurement)))];
  const cell = (value?: number): string => (value === undefined ? "" : formatNumber(value));
  const rows = results.map(([id, values]) => [id, ...columns.map((name) => cell(values[name]))]);
  return table(
    [["", ...columns], ...rows],
    columns.map((_, index) => index + 1),
  );
}

function runMatching(words: string[], json: boolean): void {
  const chosen = CASES.filter(({ id }) => words.every((word) => id.includes(word)));
  if (chosen.length === 0) {
    printError(`No case matches. There are:\n${table(CASES.map(({ id }) => [id]))}`);
    process.exitCode = 2;
    return;
  }
  const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}`;
  if (json) {
    const cases = Object.fromEntries(chosen.map(({ id }) => [id, measureApart(id)]));
    printJson({ machine, cases });
    return;
  }
  print(`${machine}\nTimes are processor time. Peak memory is the process's, Node included.`);
  for (const title of new Set(chosen.map((found) => found.title))) {
    print(`\n${title}`);
    const group = chosen.filter((found) => found.title === title);
    print(formatTable(group.map(({ id }) => [id, measureApart(id)])));
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { case: { type: "string" }, json: { type: "boolean" } },
});
if (values.case) printJson(await measureHere(values.case));
else runMatching(positionals, values.json ?? false);
