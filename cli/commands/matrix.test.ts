import { expect, test } from "vitest";
import { offchip } from "../testing/offchip.ts";

test("a cell of the matrix is what `run` gives for its scenario and settings", () => {
  const { status, stdout } = offchip("matrix", "--json");
  expect(status).toBe(0);
  const { columns, rows } = JSON.parse(stdout).tables.find(({ title }) => title === "Power loss");
  const row = rows.find(({ name }) => name === "attacks/power/4-tamper-vault");
  const column = columns.findIndex(({ choice }) => choice.value === "sepencr");
  expect(row.cells[column]).toMatchObject({ verdict: "corrupt", promised: false });

  const set = Object.entries(columns[column].set).flatMap((pair) => ["--set", pair.join("=")]);
  const { results } = JSON.parse(offchip("run", row.name, ...set, "--json").stdout);
  expect(results.at(-1).outcome).toBe("corrupt");
});

test("the text marks what each scheme promises", () => {
  const { stdout } = offchip("matrix");
  expect(stdout).toMatch(/Replay a line( +stale){5}( +detected\*){7}( +stale){3}\n/);
  expect(stdout).toContain("No promise is broken.");
});
