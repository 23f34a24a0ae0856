import { formatLink, STUDIES } from "../../../client/link.ts";
import { inputError } from "../../../client/problem.ts";
import { decodeText } from "../../../client/text.ts";
import { takeFiles, useOffers } from "../../../traces/offer.ts";
import { download } from "../../../ui/download.ts";
import { bytesOf, pickFiles } from "../../../ui/files.ts";
import { attempt } from "../../../ui/refusal.ts";
import { inBackground } from "../../../worker/connection.ts";
import { openInNewEntry } from "./address.ts";
import { type Draft, draftOf, fileOf, useDraft } from "./draft.ts";

/** The core's limit is 1 MiB of text; a figure holds its marks as well. */
const LARGEST_MIB = 16;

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
  const bytes = await bytesOf(file, LARGEST_MIB, "Choose a study's .toml file.");
  openInNewEntry(await draftOf(studyIn(file.name, decodeText(bytes))));
}

/** A trace that comes while no study is open starts one. */
async function take(files: File[]): Promise<void> {
  await takeFiles(files, readStudy);
  if (!useDraft.getState().draft && useOffers.getState().waiting.length > 0)
    location.assign(formatLink({ page: `${STUDIES}/new` }));
}

export const openFiles = (files: File[]): void => inBackground(take(files));
export const chooseFile = (): void => pickFiles(openFiles);

export function saveStudy(draft: Draft): void {
  const name = draft.study.scenario.title || "study";
  attempt(
    "The study could not be saved.",
    fileOf(draft).then((file) => download(name, "toml", file)),
  );
}
