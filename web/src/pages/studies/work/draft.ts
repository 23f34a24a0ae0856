// The study being edited. Each history entry stands for one; it is saved on every keystroke, and
// the address is rewritten into a link to it.
import { create } from "zustand";
import { currentPage, onNavigate } from "../../../app/route.ts";
import { formatLink, parseLink, STUDIES } from "../../../client/link.ts";
import { InputError, inputError } from "../../../client/problem.ts";
import type { Study } from "../../../client/protocol/index.ts";
import { notify } from "../../../ui/notices.ts";
import { readStored, writeStored } from "../../../ui/storage.ts";
import { inBackground } from "../../../worker/connection.ts";
import { tellRefusal } from "../../../ui/refusal.ts";
import { desk } from "../run/desk.ts";
import { NEW_STUDY, STUDY_TEXTS } from "./bundled.ts";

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
/** Browsers limit how often a page may rewrite its address. */
const REWRITE_AFTER_MS = 400;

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

const entryId = (): string | undefined => (history.state as { study?: string } | null)?.study;
let burst = { field: "", endsAt: 0 };
let rewriting: ReturnType<typeof setTimeout> | undefined;
let warned = false;

export async function linkTo(study: Study): Promise<string> {
  const packed = await desk.call(async (core) => core.pack(await core.printStudy(study)));
  return formatLink({ page: STUDIES, packed }, location.href);
}

async function rewriteAddress({ id, study }: Draft): Promise<void> {
  const address = await linkTo(study).catch((error: unknown) => {
    if (error instanceof InputError) return formatLink({ page: STUDIES });
    throw error;
  });
  if (entryId() === id) history.replaceState(history.state, "", address);
}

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
  if (saved.includes(false) && !warned) {
    warned = true;
    const detail = "This browser's storage is full or switched off. Use File, Save to keep a copy.";
    notify({ tone: "warning", title: "Your work is not being saved automatically.", detail });
  }
  clearTimeout(rewriting);
  rewriting = setTimeout(() => inBackground(rewriteAddress(draft)), REWRITE_AFTER_MS);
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

function show(draft: Draft | null): void {
  burst.field = "";
  useDraft.setState({ draft, past: [], future: [] });
  if (!draft) return;
  writeStored("sessionStorage", `study.${draft.id}`, draft);
  history.replaceState({ study: draft.id }, "");
}

export function openInNewEntry(draft: Draft): void {
  history.pushState(null, "", formatLink({ page: STUDIES }));
  show(draft);
  inBackground(rewriteAddress(draft));
}

export async function draftOf(text: string): Promise<Draft> {
  const { study } = await desk.call((core) => core.parseStudy(text));
  return { id: Math.random().toString(36).slice(2), study, text };
}

async function draftAtAddress(): Promise<Draft | null> {
  const known = readStored("sessionStorage", `study.${entryId()}`);
  if (isDraft(known)) return known;
  const { page, packed } = parseLink(location.hash);
  if (packed) return draftOf(await desk.call((core) => core.unpack(packed)));
  const name = page.slice(STUDIES.length + 1);
  const text = name === "new" ? NEW_STUDY : STUDY_TEXTS.get(name);
  if (name && !text)
    throw inputError(`There is no study called “${name.slice(0, 40)}”.`, "Pick one from the list.");
  return text ? draftOf(text) : null;
}

/** Returns the function that stops it. */
export function followAddress(): () => void {
  let visit = 0;
  async function arrive(): Promise<void> {
    const thisVisit = ++visit;
    if (currentPage() !== STUDIES) return;
    const draft = await draftAtAddress().catch((error: unknown) => {
      tellRefusal("This link could not be opened.", error);
      return null;
    });
    if (thisVisit === visit) show(draft);
  }
  const stop = onNavigate(() => inBackground(arrive()));
  inBackground(arrive());
  return () => {
    visit++;
    stop();
    useDraft.setState({ draft: undefined });
  };
}
