// Finding a study or a paper by its file or its bundled name.
import { inputError } from "../../web/src/client/problem.ts";
import { bundledNames, bundledPath } from "../bundled.ts";
import { fileName, inFile, isReadable, readText } from "../files.ts";

export interface Document {
  /** For messages. */
  readonly name: string;
  readonly path: string;
  readonly text: string;
  readonly bundled?: true;
}

/** The names of the files in scenarios/FOLDER. */
export function bundledIn(folder: string): string[] {
  const inside = bundledNames().filter((name) => name.startsWith(`${folder}/`));
  return inside.map((name) => name.slice(folder.length + 1));
}

export async function readDocument(argument: string, folder: string): Promise<Document> {
  if (isReadable(argument)) {
    return { name: fileName(argument), path: argument, text: await readText(argument) };
  }
  const names = bundledIn(folder);
  const name = names.find((known) => [known, `${folder}/${known}`].includes(argument));
  if (name) return readBundled(`${folder}/${name}`);
  const fix = `Check the path, or name one of the bundled ${folder}: ${names.join(", ")}.`;
  throw inFile(argument, inputError("There is no such file.", fix));
}

export async function readBundled(name: string): Promise<Document> {
  const path = bundledPath(name);
  return { name: `${name}.toml`, path, text: await readText(path), bundled: true };
}
