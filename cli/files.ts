// Reading the user's files, with errors that name the file and the fix.
import { createReadStream, existsSync, statSync } from "node:fs";
import { InputError, inputError } from "../web/src/client/problem.ts";
import { decodeText } from "../web/src/client/text.ts";

const SCENARIO_LIMIT_MIB = 1;

const SYSTEM_ERRORS: Record<string, [cause: string, fix: string]> = {
  ENOENT: ["There is no such file.", "Check the name and the folder."],
  EISDIR: ["This is a folder, not a file.", "Name a file inside it."],
  EACCES: ["You may not read this file.", "Check its permissions."],
};

/** Gives a refusal, or a failure to read, the file's name. Faults pass unchanged. */
export function inFile(name: string, error: unknown): unknown {
  if (error instanceof InputError) return new InputError(error.problems, { name });
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (!code || !syscall) return error;
  const [cause, fix] = SYSTEM_ERRORS[code] ?? [`${message}.`, "Check the file's name."];
  return inFile(name, inputError(cause, fix));
}

/** The path "-" is standard input. Stops at the limit, so a huge or endless file is refused. */
export async function readText(
  path: string,
  limitMiB = SCENARIO_LIMIT_MIB,
  decode = decodeText,
): Promise<string> {
  const limit = limitMiB * 2 ** 20;
  const tooLarge = inputError(
    `The file is over the limit of ${limitMiB} MiB.`,
    "Check that this is the right file, or shorten it.",
  );
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += (chunk as Buffer).length;
      if (size > limit) throw tooLarge;
      chunks.push(chunk as Buffer);
    }
    return decode(Buffer.concat(chunks));
  } catch (error) {
    throw inFile(fileName(path), error);
  }
}

/** Whether an argument names a file, a pipe or standard input. */
export function isReadable(argument: string): boolean {
  return argument === "-" || (existsSync(argument) && !statSync(argument).isDirectory());
}

export function isLink(argument: string): boolean {
  return !isReadable(argument) && /^[a-z]+:\/\/|#/i.test(argument);
}

export function fileName(path: string): string {
  return path === "-" ? "standard input" : path;
}
