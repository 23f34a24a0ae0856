import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundled, fileOf, solvedLink } from "../../web/src/client/homework/testing/students.ts";
import { file, FOLDER, offchip } from "../testing/offchip.ts";

const link = solvedLink(bundled("bank"), "0042");
const sheet = file("answers.csv", `id,link\n42,${link}\n43,${link}\n44,\n`);
const MARKS = `id,points,out_of,corrupt,forge,rollback,price,status,reasons,line
42,10,10,2,3,3,2,marked,,2
43,0,10,0,0,0,0,refused,"The link was made for another id, \`0042\`.",3
44,0,10,0,0,0,0,missing,Nothing was handed in.,4
`;

test.each(["bank", file("mine.toml", fileOf("bank")), "https://example.org/#/homework/bank"])(
  "marks by %s",
  (assignment) => {
    const { status, stdout, stderr } = offchip("grade", assignment, sheet);
    expect({ status, stdout }).toEqual({ status: 0, stdout: MARKS });
    expect(stderr).toContain("Marked: 1; refused: 1; missing: 1.");
  },
);

test("--out writes the marks for a spreadsheet", () => {
  expect(offchip("grade", "bank", sheet, "--out", "marks.csv").stdout).toBe("");
  expect(readFileSync(join(FOLDER, "marks.csv"), "utf8")).toBe(`\ufeff${MARKS}`);
});

test("skipped rows are named, and dates that decide a mark are asked about", () => {
  const empty = solvedLink(bundled("bank"), "42", { attempts: new Map() });
  const dated = file(
    "dated.csv",
    `Time,id,link\n6/1/2027,42,${link}\n5/2/2027,42,${empty}\nMean,,\n`,
  );
  expect(offchip("grade", "bank", dated)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--dates"),
  });
  const { stdout, stderr } = offchip("grade", "bank", dated, "--dates", "month-first");
  expect(stdout).toContain("\n42,10,");
  expect(stderr).toContain("Line 4, `Mean`, is skipped");
});

test("without a sheet, the assignment is checked", () => {
  expect(offchip("grade", "battery").stdout).toContain("Tasks: 4; points: 10.");
});

test.each([
  [["bank", sheet, "--out", `./${sheet}`], "would overwrite"],
  [["bank", sheet, "--keep", "worst"], "last, first or best"],
  [["bank", sheet, "--dates", "us"], "day-first or month-first"],
  [["bank", "absent.csv"], "absent.csv: There is no such file"],
  [["bnak", sheet], "bank, battery, caches"],
  [[link, sheet], "not an assignment's"],
  [
    [file("typo.toml", fileOf("bank").replace("flush all", "flsh all")), sheet],
    "typo.toml:28: There is no command",
  ],
])("refusal %#", (args, cause) => {
  const { status, stdout, stderr } = offchip("grade", ...args);
  expect(stderr).toContain(cause);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
});
