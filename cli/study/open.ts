// A study from an argument (a file, a bundled name, a paper's figure or a link), ready to run.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Core } from "../../web/src/client/core.ts";
import { parseLink } from "../../web/src/client/link.ts";
import { InputError, inputError } from "../../web/src/client/problem.ts";
import type { Scenario, Study, StudyFile } from "../../web/src/client/protocol/index.ts";
import { changedBy } from "../../web/src/client/study/axes.ts";
import { chartData } from "../../web/src/client/study/chart.ts";
import { type Plan, planStudy } from "../../web/src/client/study/plan.ts";
import { inFile, isLink } from "../files.ts";
import { parseSetting } from "../scenario.ts";
import { assignFiles, tracePath, type TraceSources } from "../trace-run.ts";
import { type Document, readDocument } from "./input.ts";

export interface OpenStudy {
  /** What its results are named after. */
  readonly name: string;
  readonly study: Study;
  readonly plan: Plan;
  /** The user's files that its runs read. */
  readonly traceFiles: string[];
  readonly sourcesOf: (scenario: Scenario) => TraceSources;
}

interface Changes {
  readonly set?: string[];
  readonly preset?: string;
  readonly seed?: string;
  readonly trace?: string[];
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
  const named = (script: string): string[] =>
    core.traces.lines(script).map(({ reference }) => reference.name);
  const names = (script: string, path: string): boolean =>
    named(script).some((wanted) => basename(wanted) === basename(path));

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
  const scripts = (): string[] => [...new Set(plan.runs.map((run) => run.scenario.script))];
  // A file that some point names is that point's own. Any other goes to every point.
  const shared = files.filter((path) => !scripts().some((script) => names(script, path)));
  if (shared.length > 0) {
    const supply = (script: string): string => assignFiles(core, script, { files: shared }).script;
    const axes = study.axes.map((axis) => ({
      ...axis,
      variants: axis.variants.map((one) => ({ ...one, script: one.script && supply(one.script) })),
    }));
    study = { ...study, axes, scenario: { ...scenario, script: supply(scenario.script) } };
    plan = planned(study);
  }
  const folder = dirname(document.path);
  const beside = scripts()
    .flatMap(named)
    .map((wanted) => resolve(folder, wanted));
  return {
    name,
    study,
    plan,
    traceFiles: [...new Set([...files.map(tracePath), ...beside.filter(isFile)])],
    sourcesOf: ({ script }) => ({
      folder,
      files: files.filter((path) => shared.includes(path) || names(script, path)),
    }),
  };
}

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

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
