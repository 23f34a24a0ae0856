import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { file, FOLDER, offchip, offchipJson } from "../testing/offchip.ts";

const study = (name: string, rest: string, script = "workload uniform") =>
  file(name, `format = 1\ntitle = "A <b> & c"\nscript = '''\n${script}\n'''\n${rest}\n`);
const read = (path: string) => readFileSync(join(FOLDER, path), "utf8");

const GRID = study(
  "grid.toml",
  `seeds = 2
baseline = { memory.protection = "none" }
chart = { metric = "time_ns", normalise = "ratio" }
axis = [
  { setting = "cache.llc.size", values = "256 B to 1 KiB times 2" },
  { setting = "memory.protection", values = ["ctr", "bmt"] },
]`,
);

test("a row is what its own link gives when it is run alone", () => {
  const { stdout, status } = offchip("sweep", GRID, "--csv", "--out", "rows");
  expect(status).toBe(0);
  const [head, ...lines] = stdout
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  expect(lines).toHaveLength(12);
  const row = Object.fromEntries(head.map((name, column) => [name, lines[7][column]]));
  expect(row).toMatchObject({
    "cache.llc.size": "512 B",
    "cache.llc.size_bytes": "512",
    "memory.protection": "bmt",
    seed: "2",
  });
  const time = (...args: string[]) => offchipJson("run", ...args).metrics.time_ns;
  const alone = time(study("alone.toml", ""), "--seed", "2", "--set", "memory.protection=none");
  expect(Number(row.time_ns)).toBe(time(row.link));
  expect(Number(row.time_ns_ratio)).toBe(Number(row.time_ns) / alone);
  const svg = read("rows/figure.svg");
  expect(svg).toContain("<title>A &lt;b&gt; &amp; c</title>");
  expect(svg).toContain("256 B to 1 KiB times 2");
  expect(svg).not.toMatch(/NaN|var\(|undefined/);
  const png = readFileSync(join(FOLDER, "rows/figure.png"));
  expect(png.toString("latin1")).toMatch(/^.PNG.*Offchip \d.*256 B to 1 KiB times 2/s);
  expect(png.readUInt32BE(16)).toBe(4 * Number(/width="(\d+)"/.exec(svg)[1]));
});

test("shards merge to the same files, and a cut journal costs only its lost runs", () => {
  offchip("sweep", GRID, "--out", "whole");
  for (const shard of ["1/3", "3/3"]) offchip("sweep", GRID, "--out", "parts", "--shard", shard);
  expect(offchip("sweep", GRID, "--out", "parts", "--merge")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("lacks 6 of the 18 runs"),
  });
  offchip("sweep", GRID, "--out", "parts", "--shard", "2/3");
  expect(offchip("sweep", GRID, "--out", "parts", "--merge").stderr).toContain(
    "0 made, 18 already",
  );
  for (const name of ["results.csv", "results.json", "figure.svg"])
    expect(read(`parts/${name}`)).toBe(read(`whole/${name}`));

  const journal = read("whole/runs/all.jsonl").split("\n").slice(0, 6).join("\n");
  writeFileSync(join(FOLDER, "whole/runs/all.jsonl"), journal.slice(0, -20));
  rmSync(join(FOLDER, "whole/results.csv"));
  expect(offchip("sweep", GRID, "--out", "whole").stderr).toContain("14 made, 4 already");
  expect(read("whole/results.csv")).toBe(read("parts/results.csv"));
  expect(offchip("sweep", GRID, "--out", "whole").stderr).toContain("0 made");
});

test("a refused point has its reason, the others go on, and labels cannot be formulas", () => {
  const variants = `axis = { name = "@x", values = [{ label = "=1+1" }, { label = "b", set = { cache.llc.ways = 99 } }] }`;
  const { status, stdout, stderr } = offchip("sweep", study("mixed.toml", variants), "--csv");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^'@x,seed,status.*\n'=1\+1,1,ok,.*\nb,1,refused,.*upper limit is 64/);
  expect(stderr).toContain("refused (b)");
});

test("a supplied trace reaches every point, and a changed one is run again", () => {
  const name = study("traced.toml", `axis = { setting = "cache.llc.ways", values = [1, 2] }`, "");
  for (const count of [3, 5]) {
    file("mine.trace", "0x40 R\n0x80 W\n".repeat(count));
    const { points } = offchipJson("sweep", name, "--trace", "mine.trace");
    expect(
      points.map(({ metrics }) => metrics["memory.requests.data"] > 0 && metrics.time_ns > 0),
    ).toEqual([true, true]);
    expect(read("traced.sweep/runs/all.jsonl").trim().split("\n")).toHaveLength(count - 1);
  }
});

test.for([
  ["workload.count", "[5, 6]", "workload uniform count=9", "`count=9`, so that line ignores"],
  ["memory.dram.latency", '["5 ns", "6 ns"]', "workload uniform", "does not apply"],
  ["workload.skew", "[1, 2]", "workload uniform", "No metric changes along"],
])("an idle axis of %s gets a note", ([setting, values, script, note]) => {
  const name = study("idle.toml", `axis = { setting = "${setting}", values = ${values} }`, script);
  expect(offchip("sweep", name).stderr).toContain(note);
});

test.for([
  ['axis = { setting = "cache.llc.sise", values = [1] }', "Did you mean `cache.llc.size`?"],
  ['axis = { setting = "workload.count", values = "1 to 9" }', "has no `step` or `times`"],
  ['axis = { setting = "cache.llc.size", values = ["1 KiB", "1024B"] }', "twice"],
  ['axis = { name = "kind", values = ["zipf"] }', "write `{kind}` in the script"],
  ['chart = { normalise = "ratio" }', "there is no baseline"],
  ['baseline = { memory.protection = "nothing" }', "cannot be `nothing`"],
])("%s is refused on its line", ([line, words]) => {
  const { status, stderr } = offchip("sweep", study("bad.toml", line));
  expect(stderr).toContain("bad.toml:6");
  expect(stderr).toContain(words);
  expect(status).toBe(2);
  expect(existsSync(join(FOLDER, "bad.sweep"))).toBe(false);
});

test.for([
  ['set = { memory.protection = "ctr" }', ["--set", "memory.protection=none"], "memory.protection"],
  ['preset = "classroom"', ["--preset", "horus"], "preset"],
] as const)("a flag cannot change what a variant sets: %s", ([variant, flag, key]) => {
  const name = study(
    "set.toml",
    `axis = { name = "Kind", values = [{ label = "a", ${variant} }] }`,
  );
  expect(offchip("sweep", name, ...flag)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`The axis \`Kind\` already sets \`${key}\``),
  });
});

test("neither the study nor a trace is overwritten", () => {
  const trace = file("results.csv", "0x40 R\n");
  const asFigure = study("figure.svg", "");
  for (const args of [[study("own.toml", "", ""), "--trace", trace], [asFigure]]) {
    const { status, stderr } = offchip("sweep", ...args, "--out", ".");
    expect([status, stderr]).toEqual([2, expect.stringContaining("would overwrite")]);
  }
  expect([read(trace), read(asFigure)]).toEqual([
    "0x40 R\n",
    expect.stringContaining("format = 1"),
  ]);
});
