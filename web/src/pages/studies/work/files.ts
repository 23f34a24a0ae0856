import { inputError } from "../../../client/problem.ts";
import { decodeText } from "../../../client/text.ts";
import { download } from "../../../ui/download.ts";
import { attempt } from "../../../ui/refusal.ts";
import { desk } from "../run/desk.ts";
import { type Draft, draftOf, openInNewEntry, useDraft } from "./draft.ts";
import { addTrace } from "./trace.ts";

/** The core's limit is 1 MiB of text; a figure holds its marks as well. */
const LARGEST_FILE = 16 * 2 ** 20;

/** An exported SVG or JSON file carries the study that made it. */
function studyIn(name: string, text: string): string {
  if (!/\.(svg|json)$/i.test(name)) return text;
  const inner: unknown = /\.svg$/i.test(name)
    ? new DOMParser().parseFromString(text, "image/svg+xml").querySelector("metadata")?.textContent
    : studyField(text);
  if (typeof inner === "string" && inner.startsWith("format")) return inner;
  throw inputError(
    "It holds no study.",
    "Choose a study's .toml file, or an SVG or JSON file that Offchip exported.",
  );
}

function studyField(json: string): unknown {
  try {
    return (JSON.parse(json) as { study?: unknown }).study;
  } catch {
    return null;
  }
}

async function readStudy(file: File): Promise<void> {
  const fix = "Choose a study's .toml file.";
  if (file.size > LARGEST_FILE) throw inputError("The file is over the limit of 16 MiB.", fix);
  const bytes = await file.arrayBuffer().catch(() => {
    throw inputError("It cannot be read, or is a folder.", fix);
  });
  openInNewEntry(await draftOf(studyIn(file.name, decodeText(new Uint8Array(bytes)))));
}

function giveTrace(file: File): void {
  attempt("This trace could not be read.", addTrace(file), file.name);
}

function openFile(file: File): void {
  attempt("This file could not be opened.", readStudy(file), file.name);
}

/** While a study is open, whatever is not named like one is taken for a trace. */
export function dropFile(file: File): void {
  if (useDraft.getState().draft && !/\.(toml|svg|json)$/i.test(file.name)) giveTrace(file);
  else openFile(file);
}

function choose(take: (file: File) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => [...(input.files ?? [])].forEach(take));
  input.click();
}

export const chooseFile = (): void => choose(openFile);
export const chooseTrace = (): void => choose(giveTrace);

export function saveStudy({ study, text }: Draft): void {
  const printed =
    text === undefined ? desk.call((core) => core.printStudy(study)) : Promise.resolve(text);
  attempt(
    "The study could not be saved.",
    printed.then((file) => download(study.scenario.title || "study", "toml", file)),
  );
}
