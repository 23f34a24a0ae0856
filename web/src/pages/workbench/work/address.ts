// Each history entry stands for one piece of work. Opening another adds an entry; edits and steps
// rewrite the present one, so the address bar is always a link to what is on screen.
import { formatLink, parseLink, positionIn, WORKBENCH } from "../../../client/link.ts";
import { InputError } from "../../../client/problem.ts";
import type { Scenario } from "../../../client/protocol/index.ts";
import { dismissComplaints } from "../../../ui/notices.ts";
import { tellRefusal } from "../../../ui/refusal.ts";
import { currentPage, onNavigate } from "../../../ui/route.ts";
import { inBackground } from "../../../worker/connection.ts";
import { keepSpot, recentWork, type Spot, tabWork } from "../../../workspace/autosave.ts";
import { FROM_THE_START, type Work, type Workspace } from "../../../workspace/workspace.ts";
import { firstExample } from "./examples.ts";
import { checkDigest, linkTo } from "./share.ts";

/** Browsers limit how often a page may rewrite its address. */
const REWRITE_AFTER_MS = 400;
const BARE = formatLink({ page: WORKBENCH });

function entryId(): string | undefined {
  return (history.state as { work?: string } | null)?.work;
}

export function openInNewEntry(workspace: Workspace, scenario: Scenario, play = false): void {
  dismissComplaints();
  history.pushState(null, "", BARE);
  workspace.open(scenario, { ...FROM_THE_START, play });
}

function reopen(workspace: Workspace, { id, scenario, selection, ...spot }: Work & Spot): void {
  workspace.open(scenario, { at: positionIn(spot), selection, play: false }, id);
}

/** Opens what the address names. Failing that, the user's own work; failing that, the example. */
async function arrive(workspace: Workspace, isCurrent: () => boolean): Promise<void> {
  const { session } = workspace;
  const id = entryId();
  const known = id === undefined ? null : tabWork(id);
  if (known) return reopen(workspace, known);
  try {
    const { packed, step, at, selection = null, digest } = parseLink(location.hash);
    if (packed !== undefined) {
      const { scenario } = await session.connection.call((core) => core.unpackScenario(packed));
      if (!isCurrent()) return;
      if (digest) checkDigest(session, scenario, digest);
      workspace.open(scenario, { at: positionIn({ step, at }), selection, play: false });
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
  const [recent] = recentWork();
  if (recent) return workspace.open(recent.scenario, FROM_THE_START);
  const example = await firstExample(session);
  const play = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (isCurrent()) workspace.open(example, { at: { step: play ? 1 : 0 }, selection: null, play });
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
