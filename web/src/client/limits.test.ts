// The limits of studies, assignments and sheets, each tried just inside and just outside.
import { expect, test } from "vitest";
import { NO_ATTEMPT } from "./homework/attempt.ts";
import { readAssignment } from "./homework/check.ts";
import { breach } from "./homework/rules.ts";
import { readRows } from "./homework/sheet.ts";
import { bundled, core } from "./homework/testing/students.ts";
import { planAxes } from "./study/axes.ts";
import { chartData } from "./study/chart.ts";
import { parseFormula } from "./study/formula.ts";
import { planStudy } from "./study/plan.ts";

const catalog = core.catalog();
// Checking 10,000 machines would take long, and decides no limit.
const lenient = {
  ...core,
  catalog: () => catalog,
  analyse: () => ({ problems: [], settings: {} }),
};

const study = (text: string) => core.parseStudy(`format = 1\n${text}`).study;
const plan = (text: string) => planStudy(lenient, study(text));
const axis = (key: string, values: unknown) =>
  `[[axis]]\nsetting = "${key}"\nvalues = ${JSON.stringify(values)}\n`;
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
const assignment = (vary: unknown, text = "{v}") =>
  readAssignment(
    core,
    `format = 1\nname = "a"\ntitle = "A"\nvary.v = ${JSON.stringify(vary)}\n` +
      `[[question]]\nname = "q"\ntitle = "Q"\ntext = "${text}"\nanswer = "outcome"`,
  );
const chart = (text: string) =>
  chartData({ study: study(text), plan: plan(text), metrics: catalog.metrics, results: new Map() });
const KIB = "x".repeat(1024);

function tryGap(lines: string) {
  const broken = breach(bundled("bank").tasks[0], { ...NO_ATTEMPT, gaps: [lines] });
  if (broken) throw new Error(broken);
}

test.each<[string, number, (count: number) => unknown]>([
  ["more than 1,000 values", 1000, (n) => plan(axis("a", `1 to ${n} step 1`))],
  ["limit of 10,000 values", 10_000, (n) => planAxes(study(axis("a", upTo(n))), catalog)],
  ["limit of 10,000 values", 10, (n) => assignment(Array(n).fill("1 to 1000 step 1"))],
  ["limit of 100 axes", 100, (n) => plan(upTo(n).reduce((all, at) => all + axis(`a${at}`, 1), ""))],
  ["10,000 points", 100, (n) => plan(axis("a", upTo(100)) + axis("b", upTo(n)))],
  ["Use 1 to 100", 100, (n) => plan(`seeds = ${n}`)],
  ["100,000 runs", 1000, (n) => plan(`seeds = 100\n${axis("a", upTo(n))}`)],
  ["limit of 1 MiB", 1024, (n) => assignment(KIB, "{v}".repeat(n))],
  [
    "limit of 1 MiB",
    1024,
    (n) => plan(`script = "${"{v}".repeat(n)}"\n[[axis]]\nname = "v"\nvalues = "${KIB}"`),
  ],
  ["limit of 500 characters", 500, (n) => parseFormula("1".repeat(n), [])],
  ["24 is the most", 24, (n) => chart(axis("a", [1, 2]) + axis("b", [1, 2]) + axis("c", upTo(n)))],
  ["more than 500 lines", 500, (n) => tryGap("\n".repeat(n - 1))],
  ["more than 600 characters", 600, (n) => tryGap("#".repeat(n))],
  ["2,000,000 cells", 2000, (n) => readRows(`${",".repeat(999)}x\n${"a,b\n".repeat(n - 1)}`)],
  ["2,000,000 lines", 2e6, (n) => readRows(`id,link\na,"${"\n".repeat(n - 2)}"\n`)],
])("%s (%#)", (limit, most, attempt) => {
  attempt(most);
  expect(() => attempt(most + 1)).toThrow(limit);
});

test("a long script cannot be multiplied without end", () => {
  const text = `script = "#${KIB.repeat(500)}"\n${axis("a", upTo(1000))}`;
  expect(() => plan(text)).toThrow("study limit of 128 MiB");
});

test("stray quotes cost a row each, until reading past them would take too long", () => {
  const sheet = (rows: number) => `id,link\n${`a,"${KIB}\n`.repeat(rows)}`;
  expect(readRows(sheet(100))).toHaveLength(101);
  expect(() => readRows(sheet(10_000))).toThrow("Too many rows have a quote");
});
