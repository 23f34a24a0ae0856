// Each history entry stands for one study, and its address is rewritten into a link to it.
import { formatLink, parseLink, STUDIES } from "../../../client/link.ts";
import { InputError, inputError } from "../../../client/problem.ts";
import { holdsStudy } from "../../../saved/entry.ts";
import { fromExample, resume } from "../../../saved/saving.ts";
import { linkedEntry } from "../../../saved/store.ts";
import { desk, linkTo } from "../../../sweep/desk.ts";
import { dismissComplaints } from "../../../ui/notices.ts";
import { tellRefusal } from "../../../ui/refusal.ts";
import { currentPage, onNavigate } from "../../../ui/route.ts";
import { inBackground } from "../../../worker/connection.ts";
import { STUDY_TEXTS } from "./bundled.ts";
import { NEW_STUDY } from "./starter.ts";
import { type Draft, draftOf, openDraft, tabDraft, useDraft } from "./draft.ts";

/** Browsers limit how often a page may rewrite its address. */
const REWRITE_AFTER_MS = 400;

const entryId = (): string | undefined => (history.state as { study?: string } | null)?.study;

async function rewriteAddress({ id, study }: Draft): Promise<void> {
  const address = await linkTo(study).catch((error: unknown) => {
    if (error instanceof InputError) return formatLink({ page: STUDIES });
    throw error;
  });
  if (entryId() === id) history.replaceState(history.state, "", address);
}

function show(draft: Draft | null): void {
  openDraft(draft);
  if (draft) history.replaceState({ ...history.state, study: draft.id }, "");
}

export function openInNewEntry(draft: Draft): void {
  dismissComplaints();
  history.pushState(null, "", formatLink({ page: STUDIES }));
  show(draft);
  inBackground(rewriteAddress(draft));
}

async function exampleOf(text: string): Promise<Draft> {
  return fromExample({ study: (await draftOf(text)).study, text });
}

async function draftAtAddress(): Promise<Draft | null> {
  const known = tabDraft(entryId());
  if (known) return known;
  const { page, packed, params } = parseLink(location.hash);
  if (params?.saved) return resume(linkedEntry(params.saved, holdsStudy));
  if (packed) return exampleOf(await desk.call((core) => core.unpack(packed)));
  const name = page.slice(STUDIES.length + 1);
  const text = name === "new" ? NEW_STUDY : STUDY_TEXTS.get(name);
  if (name && !text)
    throw inputError(`There is no study called “${name.slice(0, 40)}”.`, "Pick one from the list.");
  if (!text) return null;
  return name === "new" ? draftOf(text) : exampleOf(text);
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
    if (thisVisit !== visit) return;
    show(draft);
    // The address of saved work means nothing in another browser.
    if (draft && parseLink(location.hash).params?.saved) await rewriteAddress(draft);
  }
  let rewriting: ReturnType<typeof setTimeout> | undefined;
  const stops = [
    onNavigate(() => inBackground(arrive())),
    useDraft.subscribe(({ draft }, before) => {
      if (!draft || draft === before.draft || draft.id !== before.draft?.id) return;
      clearTimeout(rewriting);
      rewriting = setTimeout(() => inBackground(rewriteAddress(draft)), REWRITE_AFTER_MS);
    }),
  ];
  inBackground(arrive());
  return () => {
    visit++;
    for (const stop of stops) stop();
    useDraft.setState({ draft: undefined });
  };
}
