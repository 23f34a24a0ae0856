// Bad input, and how to tell the user of it.
import type { Problem, ScenarioFile, Site } from "./protocol/index.ts";

/** Where a scenario came from, so that its problems can be placed there. */
export interface Source {
  /** A file's name, or words such as "the link". */
  readonly name?: string;
  readonly file?: ScenarioFile;
}

export interface ProblemText {
  /** Such as `rollback.toml:12: script line 7, column 6`. Empty if the input as a whole is wrong. */
  readonly place: string;
  readonly cause: string;
  readonly fix: string;
}

/** A refusal of the user's input, as opposed to a fault in Offchip. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly problems: Problem[];

  constructor(problems: Problem[], source: Source | ((problem: Problem) => Source) = {}) {
    const sourceOf = typeof source === "function" ? source : (): Source => source;
    super(problems.map((problem) => formatProblem(problem, sourceOf(problem))).join("\n"));
    this.problems = problems;
  }
}

export function inputError(cause: string, fix: string, site: Site = { in: "whole" }): InputError {
  return new InputError([{ site, cause, fix, remedy: {} }]);
}

/** The line of the file that holds `site`, from 1, if that is known. */
export function fileLine(site: Site, file?: ScenarioFile): number | undefined {
  switch (site.in) {
    case "file":
      return site.line;
    case "script":
      return file && file.scriptLine + (file.scriptIsInline ? 0 : site.line - 1);
    case "setting":
      return ownLine(file?.settingLines, site.key);
    case "field":
      return ownLine(file?.fieldLines, site.key);
    case "whole":
    case "link":
      return undefined;
  }
}

// Keys are the user's, and "constructor" must not find Object's.
function ownLine(lines: Record<string, number> | undefined, key: string): number | undefined {
  return lines && Object.hasOwn(lines, key) ? lines[key] : undefined;
}

function siteName(site: Site): string {
  switch (site.in) {
    case "script":
      return `script line ${site.line}, column ${site.column}`;
    case "setting":
      return `setting ${site.key}`;
    case "field":
      return `field ${site.key}`;
    case "link":
      return "the link";
    case "whole":
    case "file":
      return "";
  }
}

export function describePlace(site: Site, { name, file }: Source = {}): string {
  const line = fileLine(site, file);
  const inFile = line === undefined ? name : name ? `${name}:${line}` : `line ${line}`;
  return [...new Set([inFile, siteName(site)])].filter(Boolean).join(": ");
}

export function describeProblem({ site, cause, fix }: Problem, source: Source = {}): ProblemText {
  return { place: describePlace(site, source), cause, fix };
}

/** The place and cause on one line, and the fix on the next. */
export function formatProblem(problem: Problem, source: Source = {}): string {
  const { place, cause, fix } = describeProblem(problem, source);
  return `${place ? `${place}: ` : ""}${cause}\n  Fix: ${fix}`;
}
