import { inputError } from "../../../client/problem.ts";
import { decodeText } from "../../../client/text.ts";
import { newId } from "../../../saved/entry.ts";
import { takeFiles } from "../../../traces/offer.ts";
import { download } from "../../../ui/download.ts";
import { bytesOf, pickFiles } from "../../../ui/files.ts";
import { formatBytes } from "../../../ui/format.ts";
import { attempt } from "../../../ui/refusal.ts";
import { inBackground } from "../../../worker/connection.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { openInNewEntry } from "./address.ts";

/** The core's limit is 1 MiB of text, which UTF-16 doubles. Larger files are not even read. */
const LARGEST_FILE = 2 * 2 ** 20 + 2;
const FIX = "Choose a scenario's .toml file.";

export function newScenario(workspace: Workspace): void {
  const blank = { title: "Untitled", preset: "classroom", seed: "1", script: "", set: {} };
  openInNewEntry(workspace, blank);
}

async function readScenario(workspace: Workspace, file: File): Promise<void> {
  if (file.size > LARGEST_FILE) {
    const cause = `The file has ${formatBytes(file.size)}, and a scenario has at most 1 MiB.`;
    throw inputError(cause, FIX);
  }
  const text = decodeText(await bytesOf(file, Infinity, FIX));
  const { scenario } = await workspace.session.connection.call((core) => core.parseScenario(text));
  openInNewEntry(workspace, scenario, false, { id: newId(), text });
}

/** For files that were chosen or dropped. */
export function openFiles(workspace: Workspace, files: File[]): void {
  inBackground(takeFiles(files, (file) => readScenario(workspace, file)));
}

export function chooseFile(workspace: Workspace): void {
  pickFiles((files) => openFiles(workspace, files));
}

export function saveScenario({ session, work }: Workspace): void {
  if (!work) return;
  const printed = session.connection.call((core) => core.printScenario(work.scenario, work.text));
  const saved = printed.then((text) => download(work.scenario.title, "toml", text));
  attempt("The scenario could not be saved.", saved);
}

export function downloadReport({ session, work }: Workspace): void {
  const report = session.state.run?.report;
  if (!work || !report) return;
  download(`${work.scenario.title} report`, "json", `${JSON.stringify(report, null, 2)}\n`);
}
