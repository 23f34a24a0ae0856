#!/usr/bin/env node
import { InputError, inputError } from "../web/src/client/problem.ts";
import { EXIT, type ExitStatus } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";
import { print, printError, table } from "./output.ts";
import { packageVersion } from "./package.ts";

const HELP = `Offchip simulates a computer in which everything outside the processor chip is hostile.

Usage: offchip COMMAND [OPTION]...

${table(COMMANDS.map(({ synopsis, summary }) => [synopsis, summary]))}

"offchip COMMAND --help" lists a command's options, and "offchip --version" prints the version.
Exit status: 0; 1 when an expect line fails; 2 for bad input; 3 for a fault in Offchip.`;

async function main([name, ...args]: string[]): Promise<ExitStatus> {
  if (name === undefined) {
    printError(HELP);
    return EXIT.badInput;
  }
  if (name === "help" && args[0]) return main([args[0], "--help"]);
  if (["--help", "-h", "help", "--version"].includes(name)) {
    print(name === "--version" ? packageVersion() : HELP);
    return EXIT.ok;
  }
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (command) return command.start(args);
  const names = COMMANDS.map((candidate) => candidate.name).join(", ");
  throw inputError(`There is no command "${name}".`, `Use one of ${names}, or --help.`);
}

function explain(error: unknown): ExitStatus {
  if (!(error instanceof InputError)) {
    printError("offchip: internal error. Please report it, with the scenario and this text:");
    printError(error instanceof Error ? (error.stack ?? error.message) : String(error));
    return EXIT.fault;
  }
  printError(error.message);
  const remedies = new Map(error.problems.flatMap(({ remedy }) => Object.entries(remedy)));
  const flags = [...remedies].map(([key, value]) =>
    /^[\w.-]+$/.test(value) ? `--set ${key}=${value}` : `--set "${key}=${value}"`,
  );
  if (flags.length > 0) printError(`  Try: ${flags.join(" ")}`);
  return EXIT.badInput;
}

// A reader such as `head` may leave early; that changes neither the work nor the exit status.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) printError(`offchip: cannot write the output: ${error.message}`);
    process.exit(EXIT.fault);
  });
}

process.exitCode = await main(process.argv.slice(2)).catch(explain);
