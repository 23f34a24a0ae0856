import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { protectInputs, saveFiles } from "./save.ts";
import { COMMAND, file, FOLDER } from "./testing/offchip.ts";

const posix = process.platform !== "win32";
const path = (name: string) => join(FOLDER, name);
const read = (name: string) => fs.readFileSync(path(name), "utf8");
const temporaries = () => fs.readdirSync(FOLDER).filter((name) => name.endsWith(".tmp"));

test("a failure in one file leaves every file as it was", async () => {
  function* broken() {
    yield "half";
    throw new Error("broken");
  }
  const files = { [path(file("a", "old a"))]: "new a", [path(file("b", "old b"))]: broken() };
  await expect(saveFiles(files)).rejects.toThrow("broken");
  expect([read("a"), read("b"), temporaries()]).toEqual(["old a", "old b", []]);
});

test.runIf(posix)("a file keeps its permissions and its links", async () => {
  fs.chmodSync(path(file("private", "old")), 0o600);
  fs.symlinkSync("private", path("alias"));
  await saveFiles({ [path("alias")]: ["n", "ew"] });
  expect([read("private"), fs.statSync(path("private")).mode & 0o777]).toEqual(["new", 0o600]);
  expect(() => protectInputs([path("private")], [path("alias")])).toThrow("would overwrite");
});

test.runIf(posix).each([
  ['ulimit -f 0; "$@" class.csv --out marks.csv', "Cannot write marks.csv: EFBIG"],
  ['"$@" - --out class.csv < class.csv', "would overwrite class.csv"],
])("grading loses nothing by %s", (line, words) => {
  file("class.csv", "id,link\n7,\n");
  file("marks.csv", "old marks");
  const command = [process.execPath, COMMAND, "grade", "bank", "--link-column", "2"];
  const { status, stderr } = spawnSync("sh", ["-c", line, "sh", ...command], { cwd: FOLDER });
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining(words)]);
  expect([read("class.csv"), read("marks.csv")]).toEqual(["id,link\n7,\n", "old marks"]);
  expect(temporaries()).toEqual([]);
});
