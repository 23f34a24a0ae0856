import { expect, test } from "vitest";
import { file, offchip } from "../testing/offchip.ts";

// `core.accesses` is the workload's count times the lines that run it, so every value is known.
const paper = (claims: string) =>
  file(
    "paper.toml",
    `format = 1
name = "Test"
title = "A test"
venue = "Nowhere"
idea = "None."
[[figure]]
name = "counts"
title = "Counts"
script = "workload uniform"
baseline = { workload.count = 100 }
chart = { metric = "core.accesses" }
[[figure.axis]]
setting = "workload.count"
values = [100, 110, 300]
[[figure.axis]]
name = "Laps"
values = [{ label = "one" }, { label = "two", script = "workload uniform\\nworkload zipf" }]
${claims}`,
  );

const claim = (fields: string) =>
  `[[figure.claim]]\ntext = "It"\n${fields.replaceAll("; ", "\n")}\n`;
const at = (count: number) => `at = { workload.count = ${count}, Laps = "one" }`;

test("a claim is graded by its rounding, its band or its order", () => {
  const cases = [
    [`${at(300)}; paper = "300"; grade = "exact"`, "holds", "300"],
    [`${at(300)}; paper = "301"; grade = "exact"`, "misses", "300"],
    [`${at(110)}; normalise = "inverse"; paper = "0.91×"; grade = "exact"`, "holds", "0.909×"],
    [`${at(110)}; normalise = "inverse"; paper = "0.910×"; grade = "exact"`, "misses", "0.9091×"],
    [`${at(300)}; normalise = "ratio"; paper = "3.9×"; grade = "band"`, "holds", "3.0×"],
    [`${at(300)}; normalise = "ratio"; paper = "4.1×"; grade = "band"`, "misses", "3.0×"],
    // Near 1, the band is on the overhead.
    [`${at(110)}; normalise = "ratio"; paper = "1.13×"; grade = "band"`, "holds", "1.10×"],
    [`${at(110)}; normalise = "ratio"; paper = "1.14×"; grade = "band"`, "misses", "1.10×"],
    [
      `${at(100)}; against = { Laps = "two" }; normalise = "gain"; paper = "5.0%"; grade = "order"`,
      "holds",
      "50.0%",
    ],
    [`${at(300)}; normalise = "gain"; paper = "5%"; grade = "order"`, "misses", "-200%"],
    [`over = "mean"; paper = "255"; grade = "exact"`, "holds", "255"],
    [
      `at = { Laps = "two" }; over = "least"; paper = "at least 150"; grade = "exact"`,
      "holds",
      "200",
    ],
    [`over = "greatest"; paper = "at most 599"; grade = "exact"`, "misses", "600"],
    [
      `${at(300)}; metric = "(core.accesses + 100) / 8 - 1"; paper = "49"; grade = "exact"`,
      "holds",
      "49",
    ],
    [
      `over = "mean"; rising = { Laps = ["one", "two"] }; grade = "order"`,
      "holds",
      "one (170) < two (340)",
    ],
    [
      `over = "mean"; rising = { Laps = ["two", "one"] }; grade = "order"`,
      "misses",
      "one (170) < two (340)",
    ],
    [`setting = "memory.size"; paper = "8 KiB"; grade = "input"`, "input", "8 KiB"],
  ];
  const { stdout } = offchip(
    "reproduce",
    paper(cases.map(([fields]) => claim(fields)).join("")),
    "--json",
  );
  const { papers, runs } = JSON.parse(stdout);
  expect(papers[0].claims.map(({ status, ours }) => [status, ours])).toEqual(
    cases.map((row) => row.slice(1)),
  );
  expect(runs).toBe(6);
});

test.for([
  [`paper = "900"; grade = "band"; cause = "Why."`, 0, "Cause: Why."],
  [`paper = "900"; grade = "band"`, 1, "gives no cause"],
  [`paper = "300"; grade = "band"; cause = "Why."`, 1, "yet gives a cause"],
  [`paper = "900"; grade = "exact"; cause = "Why."`, 1, "it is exact, and misses"],
])("%s exits with %i", ([fields, expected, words]) => {
  const { status, stdout } = offchip("reproduce", paper(claim(`${at(300)}; ${fields}`)));
  expect(stdout).toContain(words);
  expect(status).toBe(expected);
});

test.for([
  [`at = { Laps = "one" }; paper = "1"`, "leaves `workload.count` open"],
  [`at = { Lap = "one" }; paper = "1"`, "no axis `Lap`"],
  [`${at(7)}; paper = "1"`, "no value `7`"],
  [`${at(100)}; paper = "1 ms"`, "not a value of the kind"],
  [`${at(100)}; paper = "1"; metric = "core.acesses"`, "`core.accesses`"],
])("%s is refused on its line", ([fields, words]) => {
  const { status, stderr } = offchip("reproduce", paper(claim(`${fields}; grade = "band"`)));
  expect(stderr).toContain(words);
  expect(stderr).toContain("paper.toml:18");
  expect(status).toBe(2);
});
