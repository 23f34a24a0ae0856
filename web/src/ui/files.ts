import { inputError } from "../client/problem.ts";

/** Opens the browser's file chooser. */
export function pickFiles(take: (files: File[]) => void, multiple = true): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple });
  input.addEventListener("change", () => take([...(input.files ?? [])]));
  input.click();
}

export function pickFile(take: (file: File) => void): void {
  pickFiles((files) => files.forEach(take), false);
}

/** A file over the limit is refused before it is read. `fix` says what file is wanted. */
export async function bytesOf(file: File, limitMiB: number, fix: string): Promise<Uint8Array> {
  if (file.size > limitMiB * 2 ** 20) {
    throw inputError(`The file is over the limit of ${limitMiB} MiB.`, fix);
  }
  const buffer = await file.arrayBuffer().catch(() => {
    throw inputError("It cannot be read: it has changed or moved, or is a folder.", fix);
  });
  return new Uint8Array(buffer);
}
