// What a subcommand declares. Its parsing, its errors and its help all come from that.
import { parseArgs } from "node:util";
import { type InputError, inputError } from "../web/src/client/problem.ts";
import { print, table } from "./output.ts";

export const EXIT = { ok: 0, checkFailed: 1, badInput: 2, fault: 3 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

export interface Option {
  /** What the value is called in the help, such as "FILE". A flag has none. */
  readonly value?: string;
  readonly repeats?: true;
  readonly help: string;
}

type Options = Readonly<Record<string, Option>>;

export type OptionValues<Declared extends Options> = {
  readonly [Name in keyof Declared]?: Declared[Name] extends { repeats: true }
    ? string[]
    : Declared[Name] extends { value: string }
      ? string
      : boolean;
};

interface Declaration<Operand extends string, Declared extends Options> {
  readonly name: string;
  readonly summary: string;
  /** Each argument in order, with its help. One in [brackets] may be left out, and is then empty. */
  readonly operands: Readonly<Record<Operand, string>>;
  readonly options: Declared;
  run(operands: Record<Operand, string>, options: OptionValues<Declared>): Promise<ExitStatus>;
}

export interface Command {
  readonly synopsis: string;
  readonly name: string;
  readonly summary: string;
  start(args: string[]): Promise<ExitStatus>;
}

export function defineCommand<Operand extends string, const Declared extends Options>(
  declaration: Declaration<Operand, Declared>,
): Command {
  const { name, summary } = declaration;
  const operandNames = Object.keys(declaration.operands);
  const synopsis = [name, ...operandNames].join(" ");
  const options: Options = { ...declaration.options, help: { help: "Show this help" } };
  const usage = ["offchip", synopsis, ...Object.entries(declaration.options).map(optionUsage)];
  const misuse = (cause: string): InputError => inputError(cause, `Use: ${usage.join(" ")}`);

  async function start(args: string[]): Promise<ExitStatus> {
    const { positionals, values } = parse(args, options, misuse);
    if (values.help) {
      const rows = [
        ...Object.entries<string>(declaration.operands),
        ...Object.entries(options).map((entry) => [optionName(entry), entry[1].help]),
      ];
      print(`${summary}.\n\nUsage: ${usage.join(" ")}\n\n${table(rows)}`);
      return EXIT.ok;
    }
    const missing = operandNames[positionals.length];
    const extra = positionals[operandNames.length];
    if (missing && !missing.startsWith("[")) throw misuse(`${missing} is missing.`);
    if (extra !== undefined) throw misuse(`"${extra}" is one argument too many.`);
    const operands = Object.fromEntries(
      operandNames.map((key, at) => [key, positionals[at] ?? ""]),
    );
    return declaration.run(operands as Record<Operand, string>, values as OptionValues<Declared>);
  }

  return { name, synopsis, summary, start };
}

function optionName([name, { value }]: [string, Option]): string {
  return value ? `--${name} ${value}` : `--${name}`;
}

function optionUsage(entry: [string, Option]): string {
  return `[${optionName(entry)}]${entry[1].repeats ? "..." : ""}`;
}

// Strict `parseArgs` lets a repeated option win silently, and its messages name no fix.
function parse(
  args: string[],
  options: Options,
  misuse: (cause: string) => InputError,
): { positionals: string[]; values: Record<string, unknown> } {
  const config = Object.entries(options).map(([name, { value, repeats = false }]) => {
    const short = name === "help" ? { short: "h" } : {};
    return [name, { type: value ? "string" : "boolean", multiple: repeats, ...short }] as const;
  });
  const parsed = parseArgs({
    args,
    options: Object.fromEntries(config),
    strict: false,
    tokens: true,
  });
  const seen = new Set<string>();
  for (const token of parsed.tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const option = Object.hasOwn(options, name) ? options[name] : undefined;
    if (!option) throw misuse(`There is no option ${rawName}.`);
    if (option.value && (!value || (!inlineValue && value.startsWith("--")))) {
      throw misuse(`${rawName} needs its ${option.value}.`);
    }
    if (!option.value && value !== undefined) throw misuse(`${rawName} takes no value.`);
    if (option.value && !option.repeats && seen.has(name)) {
      throw misuse(`${rawName} is given twice.`);
    }
    seen.add(name);
  }
  return parsed;
}

export function wholeNumber(option: string, text: string, most: number): number {
  if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
  throw inputError(`${option} is "${text}".`, `Give a whole number from 0 to ${most}.`);
}
