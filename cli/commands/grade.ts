import type { Core } from "../../web/src/client/core.ts";
import {
  checkAssignment,
  readAssignment,
  SAMPLE_IDS,
} from "../../web/src/client/homework/check.ts";
import { KEEPS } from "../../web/src/client/homework/choice.ts";
import { DATE_ORDERS } from "../../web/src/client/homework/dates.ts";
import { gradeSheet, marksCsv } from "../../web/src/client/homework/gradebook.ts";
import { HOMEWORK, SHARED } from "../../web/src/client/homework/handin.ts";
import { decodeSheet, SHEET_LIMIT_MIB } from "../../web/src/client/homework/sheet.ts";
import { sumOfPoints } from "../../web/src/client/homework/variant.ts";
import { parseLink } from "../../web/src/client/link.ts";
import { inputError } from "../../web/src/client/problem.ts";
import { defineCommand, EXIT } from "../command.ts";
import { fileName, inFile, readText } from "../files.ts";
import { openMarker } from "../homework/marker.ts";
import { print, printError } from "../output.ts";
import { openCore } from "../package.ts";
import { ProgressLine } from "../progress.ts";
import { protectInputs, saveFiles } from "../save.ts";
import { readDocument } from "../study/input.ts";

export const grade = defineCommand({
  name: "grade",
  summary: "Mark a sheet of students' ids and links, or check an assignment",
  operands: {
    ASSIGNMENT:
      "A file, a bundled assignment such as bank, or the link that you gave out, in quotes",
    "[ANSWERS.csv]": "The sheet, or - for standard input; without it, the assignment is checked",
  },
  options: {
    "id-column": { value: "COLUMN", help: "The ids' column, by its heading or its number" },
    "link-column": { value: "COLUMN", help: "The links' column, likewise" },
    keep: { value: "WHICH", help: "Which of an id's links counts: last (default), first or best" },
    dates: { value: "ORDER", help: "How the sheet writes 3/4/2026: day-first or month-first" },
    out: { value: "FILE", help: "Write the marks here, marked as UTF-8 for spreadsheets" },
  },
  async run({ ASSIGNMENT, "[ANSWERS.csv]": sheet }, options) {
    const keep = KEEPS.find((known) => known === (options.keep ?? "last"));
    if (!keep) throw inputError(`--keep is "${options.keep}".`, "Give last, first or best.");
    const dates = DATE_ORDERS.find((known) => known === options.dates);
    if (dates !== options.dates) {
      throw inputError(`--dates is "${options.dates}".`, "Give day-first or month-first.");
    }
    const core = await openCore();
    const { name, text, path } = await readSource(core, ASSIGNMENT);
    if (options.out) protectInputs([path ?? "", sheet ?? ""], [options.out]);
    const assignment = await named(name, () => readAssignment(core, text));
    if (!sheet) {
      const warnings = await named(name, () => checkAssignment(core, assignment));
      for (const warning of warnings) printError(`warning: ${warning}`);
      const { title, tasks } = assignment;
      print(
        `${title}: every task runs for ${SAMPLE_IDS.length} sample ids. Tasks: ${tasks.length}; points: ${sumOfPoints(tasks)}.`,
      );
      return EXIT.ok;
    }

    const answers = await readText(sheet, SHEET_LIMIT_MIB, decodeSheet);
    const marker = openMarker(core, assignment);
    const progress = new ProgressLine();
    const { entries, summary, warnings } = await named(fileName(sheet), () =>
      gradeSheet(answers, marker, {
        idColumn: options["id-column"],
        linkColumn: options["link-column"],
        keep,
        dates,
        onProgress: (done, all) => progress.show(`Marked ${done} of ${all} rows`, done / all),
      }),
    ).finally(() => {
      marker.close();
      progress.clear();
    });
    const marks = marksCsv(assignment, entries);
    if (options.out) await saveFiles({ [options.out]: `\ufeff${marks}` });
    else print(marks.trimEnd());
    for (const warning of warnings) printError(`warning: ${warning}`);
    printError(summary);
    return entries.some(({ status }) => status === "fault") ? EXIT.fault : EXIT.ok;
  },
});

async function named<Result>(
  name: string,
  action: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    throw inFile(name, error);
  }
}

/** Never a student's link: the rules must be the lecturer's own. */
async function readSource(
  core: Core,
  argument: string,
): Promise<{ name: string; text: string; path?: string }> {
  if (!argument.includes("#/")) return readDocument(argument, "assignments");
  const { page, packed } = await named("the link", () => parseLink(argument));
  if (page === SHARED && packed) {
    return { name: "the link", text: await named("the link", () => core.unpack(packed)) };
  }
  if (page.startsWith(`${HOMEWORK}/`) && !packed) {
    return readDocument(page.slice(HOMEWORK.length + 1), "assignments");
  }
  throw inputError(
    "This link is not an assignment's.",
    "Give the link that you gave out, or the file.",
  );
}
