import { runsOf } from "../../web/src/client/study/paper.ts";
import type { Result } from "../../web/src/client/study/results.ts";
import { defineCommand, EXIT } from "../command.ts";
import { print, printError, printJson } from "../output.ts";
import { openCore } from "../package.ts";
import { bundledIn, readBundled, readDocument } from "../study/input.ts";
import { formatCounts, formatPaper, judgePaper, planPaper, reportPaper } from "../study/papers.ts";
import { JOBS_OPTION, readJobs, runAll } from "../study/pool.ts";

export const reproduce = defineCommand({
  name: "reproduce",
  summary: "Recompute the papers' claims and grade them",
  operands: { "[PAPER]": "A bundled paper, such as horus, or a file; by default, all bundled" },
  options: { json: { help: "Print the claims as JSON" }, ...JOBS_OPTION },
  async run({ "[PAPER]": wanted }, options) {
    const jobs = readJobs(options.jobs);
    const core = await openCore();
    const documents = wanted
      ? [await readDocument(wanted, "papers")]
      : await Promise.all(bundledIn("papers").map((name) => readBundled(`papers/${name}`)));
    const papers = documents.map((document) => planPaper(core, document));
    const figures = papers.flatMap((paper) => paper.figures);
    const runs = runsOf(figures);
    const results = new Map<string, Result>();
    await runAll(runs, jobs, ({ key }, result) => results.set(key, result));

    const { metrics, version } = core.catalog();
    const judged = papers.map((paper) => judgePaper(paper, metrics, results));
    const reports = judged.map(reportPaper);
    const claims = reports.flatMap((report) => report.claims);
    const failures = runs.flatMap(({ key, scenario }) => {
      const result = results.get(key);
      return result && result.status !== "ok" ? `${scenario.title}: ${result.reason}` : [];
    });
    const summary = `${formatCounts(judged.flatMap((paper) => paper.claims))}. Runs: ${runs.length}.`;
    if (options.json)
      printJson({ format: 1, version, runs: runs.length, papers: reports, failures });
    else print([...judged.map(formatPaper), summary].join("\n\n"));
    for (const { name, plan } of figures)
      for (const note of plan.notes) printError(`${name}: ${note}`);
    failures.forEach(printError);
    return failures.length > 0 || claims.some(({ fault }) => fault) ? EXIT.checkFailed : EXIT.ok;
  },
});
