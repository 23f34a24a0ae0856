// The study being edited, with its undo history. It is saved on every keystroke.
import { create } from "zustand";
import { STUDIES } from "../../../client/link.ts";
import type { Study } from "../../../client/protocol/index.ts";
import { holdsStudy, isSame, newId, type StudyContent } from "../../../saved/entry.ts";
import { saveWork } from "../../../saved/saving.ts";
import { keepUndo, keptUndo, type Undo } from "../../../saved/undo.ts";
import { desk } from "../../../sweep/desk.ts";
import { notify } from "../../../ui/notices.ts";
import { readStored, writeStored, warnUnsaved } from "../../../ui/storage.ts";

export interface Draft extends StudyContent {
  readonly id: string;
}

interface DraftState extends Undo<Draft> {
  /** Null on the list of studies, and undefined until the address has been read. */
  readonly draft?: Draft | null;
}

const UNDO_DEPTH = 100;
const TYPING_BURST_MS = 1_000;

export const useDraft = create<DraftState>(() => ({ past: [], future: [] }));

const isDraft = (value: unknown): value is Draft =>
  holdsStudy(value) && "id" in value && typeof value.id === "string";

let burst = { field: "", endsAt: 0 };

function keep(draft: Draft, steps?: Undo<Draft>): void {
  const { id, ...content } = draft;
  useDraft.setState({ draft, ...steps });
  const saved = [writeStored("sessionStorage", `study.${id}`, draft), saveWork(id, content)];
  if (saved.includes(false)) warnUnsaved();
  if (steps) keepUndo(STUDIES, id, steps);
}

/** Keystrokes in one `field` are undone together. */
function revise(change: Partial<StudyContent>, field: string): void {
  const { draft, past } = useDraft.getState();
  if (!draft) return;
  const continues = field !== "" && field === burst.field && performance.now() < burst.endsAt;
  burst = { field, endsAt: performance.now() + TYPING_BURST_MS };
  const steps = { past: [...past, draft].slice(-UNDO_DEPTH), future: [] };
  keep({ ...draft, ...change }, continues ? undefined : steps);
}

export function typeText(text: string): void {
  revise({ text, ahead: "text" }, "text");
}

/** Takes what a typed text has turned out to mean. */
export function readText(text: string, study: Study): void {
  const { draft, past } = useDraft.getState();
  if (draft?.ahead !== "text" || draft.text !== text) return;
  const read = { id: draft.id, study, text };
  // Opening a study is no edit of it.
  if (past.length === 0 && isSame(study, draft.study)) useDraft.setState({ draft: read });
  else keep(read);
}

/** Puts the study as it last was in place of a text that has a mistake. */
export function dropMistake(): void {
  const { draft, past } = useDraft.getState();
  const readable = past.findLast(({ ahead }) => ahead !== "text");
  if (draft) revise({ text: readable?.text ?? draft.text, ahead: "form" }, "");
}

/** Refused while the text has a mistake, which the change could not be written into. */
export function edit(change: Partial<Study>): void {
  const { draft } = useDraft.getState();
  if (!draft) return;
  if (draft.ahead === "text") {
    const detail = "The study's text has a mistake. Mend it in the Text tab first.";
    return notify({ tone: "remark", title: "This change was not made.", detail });
  }
  const typedIn = document.activeElement?.matches("textarea, input:not([type=checkbox])");
  const study = { ...draft.study, ...change };
  revise({ study, ahead: "form" }, typedIn ? Object.keys(change).join() : "");
}

export function retitle(title: string): void {
  const scenario = useDraft.getState().draft?.study.scenario;
  if (scenario && scenario.title !== title) edit({ scenario: { ...scenario, title } });
}

export function editChart(change: Partial<Study["chart"]>): void {
  const chart = useDraft.getState().draft?.study.chart;
  if (chart) edit({ chart: { ...chart, ...change } });
}

export function undo(): void {
  const { draft, past, future } = useDraft.getState();
  const previous = past.at(-1);
  burst.field = "";
  if (draft && previous) keep(previous, { past: past.slice(0, -1), future: [draft, ...future] });
}

export function redo(): void {
  const { draft, past, future } = useDraft.getState();
  burst.field = "";
  if (draft && future[0]) keep(future[0], { past: [...past, draft], future: future.slice(1) });
}

/** Puts another study, or with null the list, in this one's place. */
export function openDraft(draft: Draft | null): void {
  burst.field = "";
  useDraft.setState({ draft, ...keptUndo(STUDIES, draft?.id ?? "", isDraft) });
  if (draft) writeStored("sessionStorage", `study.${draft.id}`, draft);
}

/** A study that this tab has had open. */
export function tabDraft(id: string | undefined): Draft | null {
  const known = readStored("sessionStorage", `study.${id}`);
  if (!isDraft(known)) return null;
  // 0.1.0 did not note whether a text had been read.
  return known.text === undefined ? known : { ahead: "text", ...known };
}

export async function draftOf(text: string): Promise<Draft> {
  const { study } = await desk.call((core) => core.parseStudy(text));
  return { id: newId(), study, text };
}

/** The study's file, with the user's comments and layout. */
export async function fileOf({ study, text, ahead }: Draft): Promise<string> {
  if (text !== undefined && ahead !== "form") return text;
  return desk.call((core) => core.printStudy(study, text));
}
