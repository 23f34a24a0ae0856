import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { COMMAND, file, FOLDER, offchip, offchipJson, scenarioText } from "../testing/offchip.ts";

const ROLLBACK = scenarioText(
  `write 0x40 "balance=100"
flush all
capture before memory
write 0x40 "balance=5"
flush all
replay before
read 0x40
expect stale`,
  'memory.protection = "ctr-mac"',
);
const rollback = file("rollback.toml", ROLLBACK);

test("--json gives the outcomes by script line, and flat metrics", () => {
  const report = offchipJson("run", rollback);
  expect(report).toMatchObject({
    format: 1,
    results: [{ line: 7, command: "read 0x40", outcome: "stale" }],
  });
  for (const key of ["time_ns", "cache.llc.misses", "memory.reads", "memory.writes"]) {
    expect(report.metrics[key], key).toBeGreaterThan(0);
  }
});

test("the text report shows outcomes, metrics and the verdict", () => {
  const { status, stdout, stderr } = offchip("run", rollback);
  expect(stdout).toMatch(/7 +read 0x40 +stale\n +8 +expect stale +passed/);
  expect(stdout).toMatch(/memory\.reads +\d/);
  expect(stdout).toContain("Expectations met: 1 of 1");
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});

test("an expect that a timed cut skips is listed, and has neither passed nor failed", () => {
  const cut = file("cut.toml", scenarioText("after 0 ns crash\nread 0\nexpect detected"));
  const { status, stdout, stderr } = offchip("run", cut);
  expect(stdout).toMatch(/2 +read 0 +power cut\n +3 +expect detected +SKIPPED/);
  expect(stdout).toContain("Expectations met: 0 of 1; skipped: 1");
  expect(stderr).toContain('"expect detected" was skipped');
  expect(status).toBe(0);
  expect(offchipJson("run", cut).expectations).toMatchObject([
    { line: 3, passed: false, skipped: true },
  ]);
});

test("--set wins over the file, and a failed expect exits with 1 but still reports", () => {
  const { status, stdout, stderr } = offchip(
    "run",
    rollback,
    "--set=memory.protection=bmt",
    "--json",
  );
  expect(JSON.parse(stdout).results).toMatchObject([{ outcome: "detected" }]);
  expect(stderr).toMatch(/^rollback\.toml:12: .*"expect stale" failed: .*detected/);
  expect(status).toBe(1);
});

test("a file saved on Windows, and standard input, give the same report", () => {
  const report = offchipJson("run", rollback);
  const saved = `\ufeff${ROLLBACK.replaceAll("\n", "\r\n")}`;
  expect(offchipJson("run", file("bom.toml", saved))).toEqual(report);
  expect(offchipJson("run", file("wide.toml", Buffer.from(saved, "utf16le")))).toEqual(report);
  const piped = spawnSync(process.execPath, [COMMAND, "run", "-", "--json"], { input: ROLLBACK });
  expect(JSON.parse(String(piped.stdout))).toEqual(report);
});

test("a reader that leaves early causes no error", async () => {
  const child = spawn(process.execPath, [COMMAND, "run", rollback], { cwd: FOLDER });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  expect({ status, stderr: stderr.join("") }).toEqual({ status: 0, stderr: "" });
});

test("a scenario's text cannot drive the terminal", () => {
  const text = ROLLBACK.replace('"Test"', String.raw`"\u001b[2JTest"`);
  expect(offchip("run", file("escape.toml", text)).stdout).toContain(String.raw`\u001b[2JTest`);
});

describe("links", () => {
  const link = () =>
    offchip("link", rollback, "--base", "https://example.org/course").stdout.trim();

  test("a link runs as its file does", () => {
    expect(link()).toMatch(/^https:\/\/example\.org\/course\/#\/workbench\?/);
    expect(offchipJson("run", link())).toEqual(offchipJson("run", rollback));
  });

  test("a digest that differs is reported", () => {
    const { digest } = offchipJson("run", rollback);
    expect(offchip("run", `${link()}&d=${digest}`).stderr).toBe("");
    expect(offchip("run", `${link()}&d=0`).stderr).toContain("differs");
  });

  test.each([
    ["inside its scenario", (whole) => whole.slice(0, -9)],
    ["with no length to go by", (whole) => whole.replace(/n=\d+&/, "").slice(0, -9)],
    ["before its query", (whole) => whole.slice(0, whole.indexOf("?"))],
  ])("a link cut %s is refused", (_, cut) => {
    const { status, stdout, stderr } = offchip("run", cut(link()));
    expect(stderr).toMatch(/^the link: .*(cut|truncated|incomplete).*\n {2}Fix: \S/);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  });
});

describe("bad input names its place, cause and fix", () => {
  test.each([
    [
      "a mistyped setting",
      scenarioText("read 0", 'memory.protecton = "bmt"'),
      /^bad\.toml:8: .*memory\.protecton.*\n {2}Fix: .*memory\.protection/,
    ],
    [
      "a bad script line",
      scenarioText("read 0\nraed 0x40"),
      /^bad\.toml:6: script line 2.*raed.*\n {2}Fix: .*read/,
    ],
    [
      "an impossible size",
      scenarioText("read 0", 'memory.size = "64 TiB"'),
      /^bad\.toml:8: setting memory\.size: .*1 TiB/s,
    ],
    ["an address out of range", scenarioText("read 0\nread 0xffffffffff"), /^bad\.toml:6: /],
    ["broken TOML", "format = 1\ntitle = \n", /^bad\.toml:2: /],
    ["a binary file", Buffer.from([0x1f, 0x8b, 8, 0]), /^bad\.toml:1: .*not UTF-8/],
    ["an oversized file", "#".repeat(2 ** 20 + 1), /^bad\.toml: .*1 MiB/],
  ])("%s", (_, content, message) => {
    const { status, stdout, stderr } = offchip("run", file("bad.toml", content), "--json");
    expect(stderr).toMatch(message);
    expect(stderr).toMatch(/\n {2}Fix: \S/);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  });

  test("a bad --set is blamed on the option, not on the file's line", () => {
    const { status, stderr } = offchip("run", rollback, "--set", "memory.protection=bnt");
    expect(stderr).toMatch(/^--set: setting memory\.protection: /);
    expect(status).toBe(2);
  });
});

test("a preset's name runs that preset", () => {
  expect(offchip("run", "horus").stdout).toMatch(/^Preset horus, \w+ fidelity$/m);
});
