import { expect, test } from "vitest";
import { file, offchip } from "../testing/offchip.ts";

// `core.accesses` is the workload's count times the lines that run it, so every value is known.
const paper = (claims: string, free = "") =>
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
${claims}${free}`,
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
      "same-direction",
      "50.0%",
    ],
    [
      `${at(100)}; against = { Laps = "two" }; normalise = "gain"; paper = "41.0%"; grade = "order"`,
      "holds",
      "50.0%",
    ],
    // A bound gets neither the band nor the rounding, and once broken has no direction.
    [`${at(110)}; paper = "at most 109"; grade = "band"`, "misses", "110"],
    [`${at(110)}; paper = "at most 110"; grade = "band"`, "holds", "110"],
    [`${at(110)}; normalise = "ratio"; paper = "at most 1×"; grade = "band"`, "misses", "1.1×"],
    [
      `${at(110)}; normalise = "ratio"; paper = "at least 1.11×"; grade = "order"`,
      "misses",
      "1.10×",
    ],
    // A ranking that states its numbers is held to them.
    [
      `over = "mean"; rising = { Laps = ["one", "two"] }; paper = "160, 400"; grade = "order"`,
      "holds",
      "one (170) < two (340)",
    ],
    [
      `over = "mean"; rising = { Laps = ["one", "two"] }; paper = "160 against 900"; grade = "order"`,
      "same-direction",
      "one (170) < two (340)",
    ],
    [`${at(300)}; paper = "300"; grade = "exact"; given = "It is the count."`, "input", "300"],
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
  [`paper = "900"; grade = "band"; given = "Why."; cause = "Why."`, 1, "given, and does not agree"],
  [
    `paper = "9×"; normalise = "ratio"; grade = "order"`,
    1,
    "only in direction, and gives no cause",
  ],
  [
    `paper = "9×"; normalise = "ratio"; grade = "order"; cause = "Why."; pinned = "3.0×"`,
    0,
    "hold: 0 (0 predicted, 0 calibrated); same direction: 1; misses: 0",
  ],
  [`paper = "900"; grade = "band"; cause = "Why."; pinned = "301"`, 1, "has drifted to 300"],
  [`paper = "300"; grade = "band"; derived = "3 × 100."`, 0, "derived 300; ours 300"],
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
  [`${at(100)}; paper = "1"; pinned = ["1", "2"]`, "`pinned` has 2"],
  [`${at(100)}; paper = "1"; pinned = "1 ms"`, "not a value of the kind"],
])("%s is refused on its line", ([fields, words]) => {
  const { status, stderr } = offchip("reproduce", paper(claim(`${fields}; grade = "band"`)));
  expect(stderr).toContain(words);
  expect(stderr).toContain("paper.toml:18");
  expect(status).toBe(2);
});

const free = (setting: string, values: string) =>
  `[[free]]\nname = "${setting}"\nsetting = "${setting}"\nvalues = ${values}\nreason = "Open."\n`;

test("a claim is predicted only if it holds at every value of its free parameters", () => {
  const claims = [
    `${at(100)}; paper = "100"; grade = "band"`,
    `${at(100)}; paper = "85"; grade = "band"`,
    `${at(100)}; paper = "85"; grade = "band"; free = ["workload.writes"]`,
    `${at(100)}; paper = "100"; grade = "band"; calibrated = true`,
    `${at(100)}; paper = "100"; grade = "band"; given = "It is the count."`,
    `${at(100)}; paper = "150"; grade = "band"; cause = "Why."`,
  ];
  const parameters = free("workload.count", "[90, 120]") + free("workload.writes", `["0%"]`);
  const path = paper(claims.map(claim).join(""), parameters);
  const { papers, runs } = JSON.parse(offchip("reproduce", path, "--json").stdout);
  const found = papers[0].claims.map(({ status, standing, range }) => [
    status,
    standing,
    range.flatMap(({ values }) => values),
  ]);
  expect(found).toEqual([
    ["holds", "predicted", [90, 120, 100]],
    ["holds", "calibrated", [90, 120, 100]],
    ["holds", "predicted", [100]],
    ["holds", "calibrated", [90, 120, 100]],
    ["input", "given", []],
    ["misses", "none", [90, 120, 100]],
  ]);
  // The chart's six, and only the one point that the claims read for each other value.
  expect(runs).toBe(6 + 3);
  const { stdout } = offchip("reproduce", path);
  expect(stdout).toContain("workload.count: 90 gives 90; 120 gives 120 (misses)");
  expect(stdout).toContain(
    "hold: 4 (2 predicted, 2 calibrated); same direction: 0; misses: 1; given: 1",
  );
});

test.for([
  [`free = ["cuont"]`, free("workload.count", "[90]"), "no free parameter", 23],
  [`normalise = "ratio"`, free("workload.count", "[90]"), "overrides what this claim compares", 18],
  ["", free("workload.cuont", "[90]"), "workload.count", 24],
  ["", free("workload.count", `["many"]`), "many", 24],
  ["", free("workload.count", "[]"), "no values", 24],
])(
  "a free parameter's mistake is refused on its line: %s %s",
  ([field, parameter, words, line]) => {
    const fields = `${at(300)}; paper = "1"; grade = "band"; ${field}`;
    const { status, stderr } = offchip("reproduce", paper(claim(fields), parameter));
    expect(stderr).toContain(words);
    expect(stderr).toContain(`paper.toml:${line}`);
    expect(status).toBe(2);
  },
);
