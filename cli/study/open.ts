// A study from an argument (a file, a bundled name, a paper's figure or a link), ready to run.
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Core } from "../../web/src/client/core.ts";
import { parseLink } from "../../web/src/client/link.ts";
import { InputError, inputError } from "../../web/src/client/problem.ts";
import type { Study, StudyFile } from "../../web/src/client/protocol/index.ts";
import { changedBy } from "../../web/src/client/study/axes.ts";
import { chartData } from "../../web/src/client/study/chart.ts";
import { type Plan, planStudy } from "../../web/src/client/study/plan.ts";
import { changeScripts, withOnlyScript } from "../../web/src/client/study/scripts.ts";
import { inFile, isLink } from "../files.ts";
import { parseSetting } from "../scenario.ts";
import { assignFiles, fileOf, isFile, tellIfAppended, type Whereabouts } from "../trace-sources.ts";
import { type Document, readDocument } from "./input.ts";

export interface OpenStudy {
  /** What its results are named after. */
  readonly name: string;
  readonly study: Study;
  readonly plan: Plan;
  /** For each script, the file of each of its `trace` lines, or "" where there is none. */
  readonly traceFiles: ReadonlyMap<string, readonly string[]>;
  readonly where: Whereabouts;
}

interface Changes {
  readonly set?: string[];
  readonly preset?: string;
  readonly seed?: string;
  readonly trace?: string[];
  readonly alone?: boolean;
}

export async function openStudy(
  core: Core,
  argument: string,
  changes: Changes,
): Promise<OpenStudy> {
  const { file, document, name } = await readStudy(core, argument);
  const settings = Object.fromEntries((changes.set ?? []).map(parseSetting));
  const written = file.study.scenario;
  const { preset = written.preset, seed = written.seed, trace: files = [] } = changes;
  const scenario = { ...written, preset, seed, set: { ...written.set, ...settings } };
  checkChanges(
    file.study,
    [...Object.keys(settings), ...(changes.preset ? ["preset"] : [])],
    files,
  );
  function planned(study: Study): Plan {
    try {
      const plan = planStudy(core, study);
      chartData({ study, plan, metrics: core.catalog().metrics, results: new Map() });
      return plan;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(error.problems, ({ site }) =>
        site.in === "setting" && Object.hasOwn(settings, site.key)
          ? { name: "--set" }
          : { name: document.name, file: file.source },
      );
    }
  }

  let study = { ...file.study, scenario };
  let plan = planned(study);
  const scripts = (): Set<string> => new Set(plan.runs.map((run) => run.scenario.script));
  const { alone = document.bundled } = changes;
  const assignment = await assignFiles(core, scripts(), { files, folder: dirname(document.path) });
  const { given, folder, added, rewrite } = assignment;
  if (files.length > 0) {
    const isAlone = alone && added.length === files.length;
    tellIfAppended(assignment, [...scripts()].join(""), isAlone);
    study = isAlone ? withOnlyScript(study, rewrite("")) : changeScripts(study, rewrite);
    plan = planned(study);
  }
  const where = { given, folder };
  const filesOf = (script: string): string[] =>
    core.traces.lines(script).map(({ reference }) => fileOf(reference, where) ?? "");
  const traceFiles = new Map([...scripts()].map((script) => [script, filesOf(script)]));
  return { name, study, plan, traceFiles, where };
}

function checkChanges({ axes }: Study, keys: string[], traces: string[]): void {
  for (const axis of axes) {
    const key = changedBy(axis).find((changed) => keys.includes(changed));
    if (!key) continue;
    throw inputError(
      `The axis \`${axis.name}\` already sets \`${key}\`.`,
      `Change the axis in the study, or leave out ${key === "preset" ? "--preset" : "this --set"}.`,
    );
  }
  const piped = traces.find((path) => path === "-" || (existsSync(path) && !isFile(path)));
  if (piped)
    throw inputError(`--trace ${piped} is not a file, and every point reads it.`, "Name a file.");
}

async function readStudy(
  core: Core,
  argument: string,
): Promise<{ file: StudyFile; document: Document; name: string }> {
  const [, paper, figure] =
    (!existsSync(argument) && /^papers\/([^/]+)\/([^/]+)$/.exec(argument)) || [];
  const document = isLink(argument)
    ? await readLink(core, argument)
    : await readDocument(paper ?? argument, paper ? "papers" : "studies");
  try {
    const stem = document.path === "-" ? "study" : basename(document.path, ".toml");
    if (!figure) return { file: core.parseStudy(document.text), document, name: stem };
    const { figures } = core.parsePaper(document.text);
    const file = figures.find(({ name }) => name === figure)?.file;
    if (file) return { file, document, name: `${stem}-${figure}` };
    const fix = `Use one of ${figures.map(({ name }) => name).join(", ")}.`;
    throw inputError(`The paper has no figure "${figure}".`, fix);
  } catch (error) {
    throw inFile(document.name, error);
  }
}

async function readLink(core: Core, address: string): Promise<Document> {
  try {
    const { packed, page } = parseLink(address);
    if (packed) return { name: "the link", path: "-", text: core.unpack(packed) };
    if (page.startsWith("studies/")) return await readDocument(page, "studies");
    throw inputError("The link holds no study.", "Copy the whole link from the Share button.");
  } catch (error) {
    throw inFile("the link", error);
  }
}
