import { PROMISES, VERDICTS } from "../../web/src/client/matrix.ts";
import type { MatrixTable } from "../../web/src/client/protocol/index.ts";
import { defineCommand, EXIT } from "../command.ts";
import { print, printJson, table } from "../output.ts";
import { openCore } from "../package.ts";
import { parseSetting } from "../scenario.ts";

export const matrix = defineCommand({
  name: "matrix",
  summary: "Run every attack against every scheme",
  operands: {},
  options: {
    set: { value: "KEY=VALUE", repeats: true, help: "Add a column for a design with this setting" },
    json: { help: "Print the matrix as JSON" },
  },
  async run(_, options) {
    const core = await openCore();
    const tables = core.securityMatrix(Object.fromEntries((options.set ?? []).map(parseSetting)));
    const broken = tables.flatMap(brokenPromises);
    if (options.json) printJson({ format: 1, version: core.catalog().version, tables });
    else {
      const summary = broken.length > 0 ? broken.join("\n") : "No promise is broken.";
      const key = "A * marks an attack that the scheme promises to stop.";
      print([...tables.map(formatTable), `${key}\n${summary}`].join("\n\n"));
    }
    return broken.length > 0 ? EXIT.checkFailed : EXIT.ok;
  },
});

function formatTable({ title, setting, columns, rows }: MatrixTable): string {
  const context = Object.keys(columns[0]?.context ?? {}).map((key) => [
    `with ${key}`,
    ...columns.map((column) => column.context[key] ?? ""),
  ]);
  const verdicts = rows.map(({ scenario, cells }) => [
    scenario.title,
    ...cells.map(({ verdict, promised }) => VERDICTS[verdict].word + (promised ? "*" : "")),
  ]);
  const heading = [setting, ...columns.map(({ choice }) => choice.value)];
  return `${title}\n${table([heading, ...context, ...verdicts])}`;
}

function brokenPromises({ columns, rows }: MatrixTable): string[] {
  return rows.flatMap(({ name, tests, cells }) =>
    cells.flatMap(({ broken }, column) =>
      broken && tests
        ? `${columns[column]?.choice.value} promises ${PROMISES[tests]}, and ${name} breaks it.`
        : [],
    ),
  );
}
