import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { replaceTraceLines } from "../../web/src/client/traces.ts";
import { openCore } from "../package.ts";
import { file, FOLDER, offchip, offchipJson, scenarioText } from "../testing/offchip.ts";
import { supplyTraces } from "../trace-run.ts";

/** Requests at the memory controller, every third a write. */
const requests = (count: number) =>
  Array.from(
    { length: count },
    (_, at) => `0x${((at * 4160) % 2 ** 26).toString(16)} ${at % 3 ? "R" : "W"}\n`,
  ).join("");

const plain = (script: string) =>
  file("plain.toml", scenarioText(script, 'memory.protection = "none"'));

test("trace --json gives the counts, and remarks go to standard error", () => {
  const spc = file("a.gz", gzipSync("My trace\n0,8,1024,r,0.5\n1,0,512,W,2.5"));
  const { stdout, stderr } = offchip("trace", spc, "--json");
  expect(JSON.parse(stdout)).toMatchObject({
    format: "spc",
    records: 2,
    reads: 1,
    writes: 1,
    bytes_read: 1024,
    bytes_written: 512,
    duration_ns: 2e9,
  });
  expect(stderr).toContain("Skipped a title or header: 1 line, from line 1.");
  expect(offchipJson("trace", spc, "--unit", "ms").duration_ns).toBe(2e6);
});

test.each([
  ["bad.txt", "0x40 R\n0x80 R\n0xZZ W\n", 'bad.txt:3: Column 1 is "0xZZ"'],
  ["empty.txt", "", "empty.txt: The file is empty"],
  ["cut.gz", gzipSync(requests(99)).subarray(0, 60), "cut.gz: The gzip file is cut short"],
])("%s is refused with its place and cause", (name, content, message) => {
  for (const args of [["trace"], ["run", plain(""), "--trace"]]) {
    const { status, stderr } = offchip(...args, file(name, content));
    expect(stderr).toContain(message);
    expect(status).toBe(2);
  }
});

test("--trace supplies the script's line, or runs after the script", () => {
  const trace = file("mine.txt", requests(30));
  const reads = (script: string) =>
    offchipJson("run", plain(script), "--trace", trace).metrics["memory.reads"];
  expect(reads("metrics reset")).toBe(20);
  expect(reads("trace theirs\nmetrics reset")).toBe(0);
  expect(reads("trace sort\ntrace sort")).toBe(40);
  expect(offchipJson("run", plain("trace mine.txt")).metrics["memory.reads"]).toBe(20);
  expect(offchip("run", plain("trace theirs id=00000000"), "--trace", trace).stderr).toContain(
    "is not the trace",
  );
  expect(offchip("run", plain("trace theirs")).stderr).toMatch(
    /plain.toml:5: .* theirs was not supplied/,
  );
});

test("another file for a line leaves how it runs alone", async () => {
  const script = "trace old cores=2 format=usimm warmup=5";
  const lines = (await openCore()).traces.lines(script);
  expect(replaceTraceLines(script, lines, { name: "new", options: {}, id: null })).toBe(
    "trace new cores=2 warmup=5",
  );
});

test("a streamed trace gives the report of a held one, however often it runs", async () => {
  const core = await openCore();
  const files = [join(FOLDER, file("long.txt", requests(60_000)))];
  const script = "trace long.txt\nmetrics reset\ntrace long.txt";
  const scenario = { title: "", preset: "horus", seed: "1", script, set: {} };
  const held = await (await supplyTraces(core, scenario, { files })).run();
  const streamed = await (await supplyTraces(core, scenario, { files, hold: 10 })).run();
  expect(held.metrics["core.accesses"]).toBe(60_000);
  expect(streamed).toEqual(held);
});

test.each(["sort", "gzip", "awk", "mixed-io"])("the bundled trace %s reads and writes", (name) => {
  const { reads, writes } = offchipJson("trace", name);
  expect(Math.min(reads, writes)).toBeGreaterThan(1000);
});
