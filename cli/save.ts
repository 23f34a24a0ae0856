// Writing the user's files, so that neither a failure nor a slip loses what was there.
import { randomUUID } from "node:crypto";
import { type BigIntStats, constants, fstatSync, statSync } from "node:fs";
import { access, chmod, realpath, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { inputError } from "../web/src/client/problem.ts";

/** Text may come in pieces, which are written as they are made. */
export type Contents = string | Uint8Array | Iterable<string>;

const FIX = "Name another place with --out.";

/** The path "-" is standard input. */
function statOf(path: string): BigIntStats | undefined {
  try {
    return path === "-" ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Refuses an output that is one of the inputs, under whatever name. */
export function protectInputs(inputs: readonly string[], outputs: readonly string[]): void {
  const read = inputs.flatMap((input) => statOf(input) ?? []);
  for (const output of outputs) {
    const written = statOf(output);
    if (
      written?.isFile() &&
      read.some(({ dev, ino }) => dev === written.dev && ino === written.ino)
    )
      throw inputError(`This would overwrite ${output}, which the command reads.`, FIX);
  }
}

/** Gives a failure to write its place and a fix. Faults pass unchanged. */
export function writeError(path: string, error: unknown): unknown {
  const { syscall, message } = error as NodeJS.ErrnoException;
  return syscall ? inputError(`Cannot write ${path}: ${message.split(", ")[0]}.`, FIX) : error;
}

/** Writes temporary files, and renames them once all are whole. The keys are paths. */
export async function saveFiles(files: Record<string, Contents>): Promise<void> {
  const staged: { temporary: string; target: string }[] = [];
  let path = "";
  try {
    for (const [name, contents] of Object.entries(files)) {
      path = name;
      const old = statSync(path, { throwIfNoEntry: false });
      // A pipe or a device has nothing to lose, and must not be replaced.
      if (old && !old.isFile()) {
        await writeFile(path, contents);
        continue;
      }
      const target = old ? await realpath(path) : path;
      const temporary = join(dirname(target), `.offchip-${randomUUID()}.tmp`);
      if (old) await access(target, constants.W_OK);
      staged.push({ temporary, target });
      await writeFile(temporary, contents, { mode: old?.mode, flush: true });
      if (old) await chmod(temporary, old.mode);
    }
    for (const { temporary, target } of staged) await rename(temporary, (path = target));
  } catch (error) {
    await Promise.allSettled(staged.map(({ temporary }) => rm(temporary)));
    throw writeError(path, error);
  }
}
