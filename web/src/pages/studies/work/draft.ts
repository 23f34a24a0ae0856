// The study being edited, with its undo history. It is saved on every keystroke.
import { create } from "zustand";
import type { Study } from "../../../client/protocol/index.ts";
import { desk } from "../../../sweep/desk.ts";
import { readStored, writeStored, warnUnsaved } from "../../../ui/storage.ts";

export interface Draft {
  readonly id: string;
  readonly study: Study;
  /** The file as the user wrote it, comments and mistakes included, until the form changes it. */
  readonly text?: string;
}

interface DraftState {
  /** Null on the list of studies, and undefined until the address has been read. */
  readonly draft?: Draft | null;
  readonly past: readonly Draft[];
  readonly future: readonly Draft[];
  /** How many trace files have been given, each of which may change what runs. */
  readonly traces: number;
}

const MOST_RECENT = 20;
const UNDO_DEPTH = 100;
const TYPING_BURST_MS = 1_000;

export const useDraft = create<DraftState>(() => ({ past: [], future: [], traces: 0 }));

function isDraft(value: unknown): value is Draft {
  const { id, study } = (value ?? {}) as Partial<Draft>;
  return (
    typeof id === "string" &&
    Array.isArray(study?.axes) &&
    typeof study.scenario?.title === "string"
  );
}

/** Edited studies, newest first. */
export function recentDrafts(): Draft[] {
  const stored = readStored("localStorage", "studies");
  return Array.isArray(stored) ? stored.filter(isDraft) : [];
}

let burst = { field: "", endsAt: 0 };

function keep(draft: Draft, state: Pick<DraftState, "past" | "future">): void {
  useDraft.setState({ draft, ...state });
  const recent = [draft, ...recentDrafts().filter(({ id }) => id !== draft.id)].slice(
    0,
    MOST_RECENT,
  );
  const saved = [
    writeStored("sessionStorage", `study.${draft.id}`, draft),
    writeStored("localStorage", "studies", recent),
  ];
  if (saved.includes(false)) warnUnsaved();
}

/** Keystrokes in one `field` are undone together. */
export function revise(change: Omit<Draft, "id">, field = ""): void {
  const { draft, past } = useDraft.getState();
  if (!draft) return;
  const continues = field !== "" && field === burst.field && performance.now() < burst.endsAt;
  burst = { field, endsAt: performance.now() + TYPING_BURST_MS };
  keep(
    { id: draft.id, ...change },
    { past: continues ? past : [...past, draft].slice(-UNDO_DEPTH), future: [] },
  );
}

export function edit(change: Partial<Study>): void {
  const study = useDraft.getState().draft?.study;
  const typedIn = document.activeElement?.matches("textarea, input:not([type=checkbox])");
  if (study) revise({ study: { ...study, ...change } }, typedIn ? Object.keys(change).join() : "");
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
  if (draft && future[0]) keep(future[0], { past: [...past, draft], future: future.slice(1) });
}

/** Puts another study, or with null the list, in this one's place. */
export function openDraft(draft: Draft | null): void {
  burst.field = "";
  useDraft.setState({ draft, past: [], future: [] });
  if (draft) writeStored("sessionStorage", `study.${draft.id}`, draft);
}

/** A study that this tab has had open. */
export function tabDraft(id: string | undefined): Draft | null {
  const known = readStored("sessionStorage", `study.${id}`);
  return isDraft(known) ? known : null;
}

export async function draftOf(text: string): Promise<Draft> {
  const { study } = await desk.call((core) => core.parseStudy(text));
  return { id: Math.random().toString(36).slice(2), study, text };
}
