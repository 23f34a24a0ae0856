import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openCore } from "./package.ts";
import { file, FOLDER, offchip, offchipJson, scenarioText } from "./testing/offchip.ts";
import { supplyTraces } from "./trace-run.ts";

/** So many reads at the memory controller. Each file's count is a digit of its own in a total. */
const reads = (count: number) =>
  Array.from({ length: count }, (_, at) => `0x${(at * 64).toString(16)} R\n`).join("");

for (const folder of ["old", "new", "other"]) mkdirSync(join(FOLDER, folder));
file("old/app.txt", reads(1));
file("new/app.txt", reads(10));
file("other/app.txt", reads(100));
file("b.txt", reads(1000));
file("copy (1).gz", gzipSync(reads(10)));

const core = await openCore();

async function total(script: string, ...given: string[]) {
  const scenario = { preset: "horus", script, set: { "memory.protection": "none" } };
  const files = given.map((name) => join(FOLDER, name));
  const supplied = await supplyTraces(core, scenario, { files, folder: FOLDER });
  return (await supplied.run()).metrics["memory.reads"];
}

describe("a --trace file", () => {
  test.for([
    ["trace old/app.txt\ntrace new/app.txt", ["new/app.txt"], 11],
    ["trace old/app.txt\ntrace ./new/../new/app.txt", ["new/app.txt", "old/app.txt"], 11],
    ["trace old/app.txt\ntrace gone/app.txt", ["other/app.txt"], 101],
    ["trace app.txt\ntrace old/app.txt\ntrace b.txt", ["other/app.txt", "old/app.txt"], 1101],
    ["trace old/app.txt\ntrace gone.txt", ["b.txt"], 1001],
    ["trace old/app.txt", ["new/app.txt"], 10],
    ["", ["old/app.txt", "new/app.txt"], 11],
  ] as const)("goes only to its own line of %j: %j", async ([script, files, expected]) => {
    expect(await total(script, ...files)).toBe(expected);
  });

  test.for([
    ["trace old/app.txt\ntrace b.txt", ["other/app.txt"]],
    ["trace old/app.txt\ntrace b.txt", ["b.txt", "copy (1).gz"]],
    ["trace one/app.txt\ntrace two/app.txt", ["other/app.txt"]],
    ["trace app.txt", ["old/app.txt", "new/app.txt"]],
  ] as const)(
    "is refused if it is unclear which line of %j it is for: %j",
    async ([script, files]) => {
      await expect(total(script, ...files)).rejects.toThrow(/--trace .* could/);
    },
  );

  test("is known by its records under any name", async () => {
    const [ten, thousand] = ["new/app.txt", "b.txt"].map((name) => offchipJson("trace", name).id);
    const script = `trace b.txt id=${ten}\nmetrics reset\ntrace first id=${thousand}`;
    expect(await total(script, "b.txt", "copy (1).gz")).toBe(1000);
  });

  test("runs alone on an example, and after the user's own script unless told", () => {
    const example = offchipJson("run", "lessons/tree-stops-rollback", "--trace", "new/app.txt");
    expect(example.metrics).toMatchObject({ alarms: 0, "core.accesses": 10 });
    const own = ["run", file("own.toml", scenarioText("read 0x40")), "--trace", "new/app.txt"];
    expect(offchip(...own).stderr).toContain("The script runs before app.txt");
    expect(offchipJson(...own).metrics["core.accesses"]).toBe(11);
    expect(offchipJson(...own, "--alone").metrics["core.accesses"]).toBe(10);
  });
});

function sweep(names: string[], ...args: string[]) {
  const axis = `axis = { name = "file", values = ${JSON.stringify(names)} }`;
  const study = file(
    "files.toml",
    `format = 1\npreset = "horus"\nscript = 'trace "{file}"'\n${axis}`,
  );
  const { stdout, stderr } = offchip("sweep", study, "--json", "--jobs=1", ...args);
  const counts = JSON.parse(stdout).points.map(({ metrics }) => metrics["core.accesses"]);
  return { counts, made: Number(/Runs: (\d+) made/.exec(stderr)![1]) };
}

test("a sweep keys each run by the files that it read", () => {
  const both = ["old/app.txt", "new/app.txt"];
  expect(sweep(both, "--trace", "new/app.txt")).toEqual({ counts: [1, 10], made: 2 });
  const three = [...both, "c.txt"];
  file("c.txt", reads(3));
  expect(sweep(three)).toEqual({ counts: [1, 10, 3], made: 1 });
  file("other/c.txt", reads(4));
  expect(sweep(three, "--trace", "other/c.txt")).toEqual({ counts: [1, 10, 4], made: 1 });
  file("x.txt", reads(5));
  file("y.txt", reads(6));
  expect(sweep(["x.txt", "y.txt"]).counts).toEqual([5, 6]);
  file("x.txt", reads(6));
  file("y.txt", reads(5));
  expect(sweep(["x.txt", "y.txt"])).toEqual({ counts: [6, 5], made: 2 });
});

test("a block trace is charted by its response time", () => {
  const study = file("block.toml", 'format = 1\npreset = "horus"\nscript = ""');
  const trace = file("disk.spc", "0,8,1024,r,0.5\n0,64,512,w,2.5\n");
  expect(offchip("sweep", study, "--trace", trace).stdout).toMatch(/response/i);
  expect(readFileSync(join(FOLDER, "block.sweep/figure.svg"), "utf8")).toMatch(/response/i);
  expect(offchip("sweep", study, "--trace", "b.txt").stdout).not.toMatch(/response/i);
});

test("the sender of a link is told of the files that must go with it", () => {
  const { stderr } = offchip("link", file("sent.toml", scenarioText("trace sort\ntrace b.txt")));
  expect(stderr).toContain("Send b.txt too.");
});
