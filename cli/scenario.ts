// A scenario from an argument (a file, a bundled name or a link), changed by the options.
import { existsSync } from "node:fs";
import type { Core } from "../web/src/client/core.ts";
import { type Link, parseLink, unpackScenario } from "../web/src/client/link.ts";
import { InputError, inputError, type Source } from "../web/src/client/problem.ts";
import type { Problem, Scenario, ScenarioFile } from "../web/src/client/protocol/index.ts";
import { bundledMatches, bundledPath } from "./bundled.ts";
import type { OptionValues } from "./command.ts";
import { fileName, inFile, isLink, isReadable, readText } from "./files.ts";

const LINK = "the link";

export const SCENARIO_OPERAND = {
  SCENARIO: 'A file, a name from "offchip list", a link in quotes, or - for standard input',
};

export const SCENARIO_OPTIONS = {
  set: { value: "KEY=VALUE", repeats: true, help: "Change a setting" },
  preset: { value: "NAME", help: "Start from another machine" },
  seed: { value: "N", help: "Use another seed for keys and workloads" },
} as const;

type Changes = OptionValues<typeof SCENARIO_OPTIONS>;

interface Origin {
  readonly name: string;
  readonly file: ScenarioFile;
  readonly link?: Link;
  readonly bundled?: true;
}

export interface ScenarioInput extends Origin {
  /** The file's scenario with the options' changes. */
  readonly scenario: Scenario;
  readonly changed: boolean;
  /** Places a refusal of this scenario in its file, or at the option that caused it. */
  locate(error: unknown): unknown;
}

/** Reads a file, a bundled scenario such as "lessons/snooping", or a link. */
export async function readScenario(core: Core, argument: string): Promise<Scenario> {
  return (await openScenario(core, argument, {})).scenario;
}

/** Throws if the scenario, once changed, cannot run. */
export async function openScenario(
  core: Core,
  argument: string,
  { set = [], ...fields }: Changes,
): Promise<ScenarioInput> {
  const settings = Object.fromEntries(set.map(parseSetting));
  const origin = await readOrigin(core, argument);
  const written = origin.file.scenario;
  const { preset = written.preset, seed = written.seed } = fields;
  const scenario = { ...written, preset, seed, set: { ...written.set, ...settings } };

  const sourceOf = ({ site }: Problem): Source => {
    if (site.in === "setting" && Object.hasOwn(settings, site.key)) return { name: "--set" };
    if (site.in === "field" && site.key in fields) return { name: `--${site.key}` };
    return origin.name === LINK ? { name: LINK } : origin;
  };
  const locate = (error: unknown): unknown =>
    error instanceof InputError ? new InputError(error.problems, sourceOf) : error;

  const { problems } = core.analyse(scenario);
  if (problems.length > 0) throw new InputError(problems, sourceOf);
  const changed = JSON.stringify(scenario) !== JSON.stringify(written);
  return { ...origin, scenario, changed, locate };
}

export function parseSetting(text: string): [string, string] {
  const [, key, value] = /^\s*([^=\s]+)\s*=\s*(.*?)\s*$/s.exec(text) ?? [];
  // Quotes copied from a scenario file are not part of the value.
  if (key && value) return [key, value.replace(/^(["'])(.*)\1$/s, "$2")];
  throw inputError(
    `--set "${text}" is not KEY=VALUE.`,
    'Write it like --set memory.protection=bmt or --set "memory.size=16 MiB".',
  );
}

async function readOrigin(core: Core, argument: string): Promise<Origin> {
  if (isReadable(argument)) return readFile(core, argument, fileName(argument));
  if (isLink(argument)) return readLink(core, argument);
  // A paper shares its name with its preset, and only `reproduce` can run it.
  const [name, ...others] = bundledMatches(argument).filter((name) => !name.startsWith("papers/"));
  if (name && others.length === 0) return readBundled(core, name);
  if (existsSync(argument)) return readFile(core, argument, argument);
  const refusal = name
    ? inputError("Several scenarios have this name.", `Write ${[name, ...others].join(" or ")}.`)
    : inputError(
        "There is no such file or bundled scenario.",
        'Check the path, or pick a name from "offchip list".',
      );
  throw inFile(argument, refusal);
}

async function readFile(core: Core, path: string, name: string): Promise<Origin> {
  const text = await readText(path);
  try {
    return { name, file: core.parseScenario(text) };
  } catch (error) {
    throw inFile(name, error);
  }
}

async function readBundled(core: Core, name: string): Promise<Origin> {
  const read = await readFile(core, bundledPath(name), `${name}.toml`);
  const origin = { ...read, bundled: true } as const;
  const preset = /^presets\/(.+)/.exec(name)?.[1];
  if (!preset) return origin;
  // A preset's file holds the machine's own values, which are not changes to another machine.
  const scenario = { ...origin.file.scenario, preset, set: {} };
  return { ...origin, file: { ...origin.file, scenario } };
}

async function readLink(core: Core, address: string): Promise<Origin> {
  try {
    const link = parseLink(address);
    if (link.packed) return { name: LINK, file: unpackScenario(core, link.packed), link };
    const name = bundledMatches(link.page).find((match) => match === link.page);
    if (name) return { ...(await readBundled(core, name)), link };
    throw inputError(
      "The link holds no scenario; it may have been cut short.",
      "Copy the whole link from the page's Share button, and put it in quotes.",
    );
  } catch (error) {
    throw inFile(LINK, error);
  }
}
