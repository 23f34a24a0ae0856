import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runsRead } from "../web/src/client/study/claims.ts";
import { verdictsOf } from "../web/src/client/study/paper.ts";
import { studyService } from "../web/src/client/study/service.ts";
import { categoryOf, faultOf } from "../web/src/client/study/standing.ts";
import { bundledNames, bundledPath } from "./bundled.ts";
import { openCore } from "./package.ts";
import { readBundled } from "./study/input.ts";
import { judgePaper, planPaper } from "./study/papers.ts";

const PAPERS = bundledNames().filter((name) => name.startsWith("papers/"));
const COLUMNS = ["predicted", "calibrated", "same-direction", "misses", "given"];
const core = await openCore();
const { metrics } = core.catalog();

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
/** The rows of the table of counts in docs/papers.md. */
const documented = new Map(
  [...read("docs/papers.md").matchAll(/^\| ([^|]+?) +\|((?: +\d+ +\|){5})$/gm)].map(
    ([, name, cells]) => [name, cells.match(/\d+/g).map(Number)],
  ),
);

/** Makes every chart's runs, and only as much of each range as decides how its claim is counted. */
function settle({ figures }) {
  const results = new Map();
  const make = (runs) => {
    for (const { key, scenario } of runs)
      if (!results.has(key)) results.set(key, studyService(core).run(scenario));
  };
  for (const figure of figures) {
    make(figure.plan.runs);
    figure.claims.forEach((claim, index) => {
      for (const { parameter, runs } of figure.variations) {
        const { status, range } = verdictsOf(figure, metrics, results)[index];
        const fell = range.some((trial) => !["holds", "pending"].includes(trial.status));
        if (status === "holds" && !fell && claim.free.includes(parameter))
          make(runsRead(claim, figure.plan).map(({ key }) => runs.get(key)));
      }
    });
  }
  return results;
}

test.for(PAPERS)("%s: no claim is at fault, and the manual has its counts", async (name) => {
  const paper = planPaper(core, await readBundled(name));
  const results = settle(paper);
  const { claims } = judgePaper(paper, metrics, results);
  const faults = claims.flatMap((judged) => {
    const { text, cause, pinned } = judged.claim;
    const unpinned = cause && pinned.length === 0 && `it is not pinned to ${judged.ours}`;
    const fault = faultOf(judged) ?? unpinned;
    return fault ? `${text}: ${fault}` : [];
  });
  expect(faults).toEqual([]);
  expect(paper.figures.flatMap(({ plan }) => plan.notes)).toEqual([]);
  const counts = COLUMNS.map((column) => claims.filter((one) => categoryOf(one) === column).length);
  expect(documented.get(paper.name), `the row in docs/papers.md`).toEqual(counts);
});

test("the README has the sum of the papers' counts", () => {
  const rows = [...documented.values()];
  const sums = COLUMNS.map((_, column) => rows.reduce((sum, row) => sum + row[column], 0));
  const [sentence] = /Of\s+\d+\s+claims[^.]+/.exec(read("README.md"));
  expect(rows).toHaveLength(PAPERS.length);
  expect(sentence.match(/\d+/g).map(Number)).toEqual([sums.reduce((a, b) => a + b), ...sums]);
});

test("every lesson that a paper names exists", () => {
  const named = PAPERS.flatMap(
    (name) => core.parsePaper(readFileSync(bundledPath(name), "utf8")).lessons,
  );
  const exists = (lesson) => bundledNames().includes(`lessons/${lesson}`);
  expect(named.filter((lesson) => !exists(lesson))).toEqual([]);
});
