import { inputError } from "../../web/src/client/problem.ts";
import type { Explained, Operand, OperationKind } from "../../web/src/client/protocol/index.ts";
import { defineCommand, EXIT } from "../command.ts";
import { print, printError, printJson } from "../output.ts";
import { openCore } from "../package.ts";
import { openScenario, SCENARIO_OPERAND, SCENARIO_OPTIONS } from "../scenario.ts";

const DIGITS_TO_A_ROW = 64;
const NAME_WIDTH = 16;
const LAST_LINE = 2 ** 32 - 1;

const siphash = ([key, ...parts]: Operand[]): string =>
  pipe(parts, `openssl mac -macopt hexkey:${key?.hex} -macopt size:8 SIPHASH`);

const pipe = (inputs: Operand[], command: string): string =>
  `echo ${inputs.map(({ hex }) => hex).join("")} | xxd -r -p | ${command}`;

/** A shell command that gives the same output, where OpenSSL has one. */
const CHECKS: Partial<Record<OperationKind, (inputs: Operand[]) => string>> = {
  aes: ([key, ...seed]) => pipe(seed, `openssl enc -aes-128-ecb -nopad -K ${key?.hex} | xxd -p`),
  mac: siphash,
  hash: siphash,
};

function describe({ name, hex, text, fields }: Operand, sign: string): string[] {
  const rows = hex.match(new RegExp(`.{1,${DIGITS_TO_A_ROW}}`, "g")) ?? [];
  const meaning = text ?? fields.map((field) => `${field.name} ${field.value}`).join(", ");
  return [...(meaning ? [`(${meaning})`] : []), ...rows].map(
    (row, index) => `  ${(index === 0 ? `${sign} ${name}` : "").padEnd(NAME_WIDTH + 2)} ${row}`,
  );
}

function format({ step, subject, kind, inputs, output }: Explained): string {
  const check = CHECKS[kind]?.(inputs);
  return [
    `Step ${step}, ${subject}: ${kind}`,
    ...inputs.flatMap((input) => describe(input, " ")),
    ...describe(output, "="),
    ...(check ? [`  $ ${check}`] : []),
  ].join("\n");
}

export const explain = defineCommand({
  name: "explain",
  summary: "Print what one script line computes, with whole values",
  operands: SCENARIO_OPERAND,
  options: {
    line: { value: "N", help: "The script's line, counted from 1" },
    ...SCENARIO_OPTIONS,
    json: { help: "Print the operations as JSON" },
  },
  async run({ SCENARIO }, { line = "", json, ...changes }) {
    if (!/^\d+$/.test(line) || Number(line) > LAST_LINE)
      throw inputError(
        "--line needs the number of a script line.",
        "Add --line N, such as --line 3.",
      );
    const core = await openCore();
    const input = await openScenario(core, SCENARIO, changes);
    try {
      const explanation = core.explain(input.scenario, Number(line));
      const { operations, truncated } = explanation;
      if (json) printJson(explanation);
      else print(operations.map(format).join("\n\n") || `Line ${line} computes nothing.`);
      if (truncated) printError(`These are only the line's first ${operations.length} operations.`);
    } catch (error) {
      throw input.locate(error);
    }
    return EXIT.ok;
  },
});
