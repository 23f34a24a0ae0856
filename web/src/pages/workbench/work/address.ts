// Each history entry stands for one piece of work. Opening another adds an entry; edits and steps
// rewrite the present one, so the address bar is always a link to what is on screen.
import { formatLink, parseLink, positionIn, WORKBENCH } from "../../../client/link.ts";
import { InputError } from "../../../client/problem.ts";
import type { Scenario } from "../../../client/protocol/index.ts";
import { dismissComplaints } from "../../../ui/notices.ts";
import { holdsScenario, newId } from "../../../saved/entry.ts";
import { fromExample, resume } from "../../../saved/saving.ts";
import { entriesThat, linkedEntry } from "../../../saved/store.ts";
import { tellRefusal } from "../../../ui/refusal.ts";
import { currentPage, onNavigate } from "../../../ui/route.ts";
import { inBackground } from "../../../worker/connection.ts";
import { keepSpot, type Spot, tabUndo, tabWork } from "../../../workspace/autosave.ts";
import { FROM_THE_START, type Work, type Workspace } from "../../../workspace/workspace.ts";
import { firstExample } from "./examples.ts";
import { checkDigest, linkTo } from "./share.ts";

/** Browsers limit how often a page may rewrite its address. */
const REWRITE_AFTER_MS = 400;
const BARE = formatLink({ page: WORKBENCH });

function entryId(): string | undefined {
  return (history.state as { work?: string } | null)?.work;
}

/** Unless `as` says otherwise, it is new work of the user's own. */
export function openInNewEntry(
  workspace: Workspace,
  scenario: Scenario,
  play = false,
  as: Omit<Work, "scenario"> = { id: newId() },
): void {
  dismissComplaints();
  history.pushState(null, "", BARE);
  workspace.open(scenario, { ...FROM_THE_START, play }, as.id, as.text);
}

function open(workspace: Workspace, { scenario, id, text }: Work, options = FROM_THE_START): void {
  workspace.open(scenario, options, id, text);
}

function reopen(workspace: Workspace, work: Work & Spot): void {
  const undo = workspace.work ? null : tabUndo(work);
  open(workspace, work, { at: positionIn(work), selection: work.selection, play: false });
  if (undo) workspace.store.setState(undo);
}

/** Opens what the address names. Failing that, the user's own work; failing that, the example. */
async function arrive(workspace: Workspace, isCurrent: () => boolean): Promise<void> {
  const { session } = workspace;
  const id = entryId();
  const known = id === undefined ? null : tabWork(id);
  if (known) return reopen(workspace, known);
  try {
    const { packed, step, at, selection = null, digest, params } = parseLink(location.hash);
    if (params?.saved) return open(workspace, resume(linkedEntry(params.saved, holdsScenario)));
    if (packed !== undefined) {
      const { scenario } = await session.connection.call((core) => core.unpackScenario(packed));
      if (!isCurrent()) return;
      if (digest) checkDigest(session, scenario, digest);
      const options = { at: positionIn({ step, at }), selection, play: false };
      open(workspace, fromExample({ scenario }), options);
      // The run may have to wait for a trace, and a reload meanwhile must not lose the step.
      if (workspace.work) keepSpot(workspace.work, { step, at, selection });
      return;
    }
  } catch (error) {
    tellRefusal("This link could not be opened.", error);
  }
  if (!isCurrent()) return;
  if (workspace.work) return history.replaceState({ work: workspace.work.id }, "");
  const last = tabWork();
  if (last) return reopen(workspace, last);
  const [recent] = entriesThat(holdsScenario);
  if (recent) return open(workspace, resume(recent));
  const example = await firstExample(session);
  const play = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const options = { at: { step: play ? 1 : 0 }, selection: null, play };
  if (isCurrent()) open(workspace, fromExample({ scenario: example }), options);
}

/** Keeps the workspace and the address in step. Returns the function that stops it. */
export function followAddress(workspace: Workspace): () => void {
  let visit = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const rewrite = async (): Promise<void> => {
    const { work } = workspace;
    if (workspace.session.traces.store.getState().wait) return;
    if (workspace.session.state.arriving || workspace.session.state.fault !== null) return;
    const address = await linkTo(workspace).catch((error: unknown) => {
      if (error instanceof InputError) return BARE;
      throw error;
    });
    if (work && work === workspace.work && work.id === entryId() && currentPage() === WORKBENCH) {
      history.replaceState(history.state, "", address);
    }
  };
  const rewriteSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => inBackground(rewrite()), REWRITE_AFTER_MS);
  };
  const navigate = (): void => {
    const thisVisit = ++visit;
    if (currentPage() !== WORKBENCH) return;
    inBackground(arrive(workspace, () => thisVisit === visit).then(rewriteSoon));
  };

  const stops = [
    onNavigate(navigate),
    workspace.store.subscribe(({ work }) => {
      if (work && work.id !== entryId()) history.replaceState({ work: work.id }, "");
      rewriteSoon();
    }),
    workspace.session.store.subscribe(({ playing, catalog }, before) => {
      if (!playing) rewriteSoon();
      // The worker died before anything could be opened, and its successor is up.
      if (!workspace.work && catalog !== before.catalog) navigate();
    }),
  ];
  navigate();
  return () => {
    visit++;
    clearTimeout(timer);
    for (const stop of stops) stop();
  };
}
