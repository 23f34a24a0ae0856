import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { COMMANDS } from "./commands/index.ts";
import { offchip } from "./testing/offchip.ts";

test("--version is the package's", () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(offchip("--version")).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
});

test.each(COMMANDS)("$name has help, and a section in the manual", ({ name, summary }) => {
  expect(offchip("--help").stdout).toContain(summary);
  const { status, stdout } = offchip(name, "--help");
  expect(status).toBe(0);
  expect(stdout).toContain(`Usage: offchip ${name}`);
  expect(readFileSync("docs/command-line.md", "utf8")).toContain(`offchip ${name}`);
});

test.each([
  ["walk", 'no command "walk"'],
  ["run", "SCENARIO is missing"],
  ["run a.toml b.toml", '"b.toml" is one argument too many'],
  ["run a.toml --jsno", "no option --jsno"],
  ["run a.toml --json=no", "--json takes no value"],
  ["run a.toml --set --json", "--set needs its KEY=VALUE"],
  ["run a.toml --set fidelity", "is not KEY=VALUE"],
  ["run a.toml --seed 1 --seed 2", "--seed is given twice"],
  ["run a.toml", "a.toml: There is no such file"],
  ["run .", "folder, not a file"],
  ["serve --port 70000", '--port is "70000"'],
  ["link a.toml --base example.org", "not a web address"],
])("offchip %s is refused", (args, cause) => {
  const { status, stdout, stderr } = offchip(...args.split(" "));
  expect(stderr).toContain(cause);
  expect(stderr).toMatch(/Fix: \S/);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
});
