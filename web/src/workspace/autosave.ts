// Work is saved on every keystroke, and synchronously, so that no reload can outrun it. Each tab
// keeps what its history entries show; edited work also goes to the store that all tabs share.
import { type Link, WORKBENCH } from "../client/link.ts";
import { anchorOf } from "../client/position.ts";
import type { Place } from "../client/protocol/index.ts";
import { holdsScenario, isSame } from "../saved/entry.ts";
import { onRename, saveWork } from "../saved/saving.ts";
import { keepUndo, keptUndo, type Undo } from "../saved/undo.ts";
import { readStored, writeStored, warnUnsaved } from "../ui/storage.ts";
import { runsAlike, type Work, type Workspace } from "./workspace.ts";
import { isHurrying } from "../session/pace.ts";

export interface Spot extends Pick<Link, "step" | "at"> {
  selection: Place | null;
}

const isWork = (value: unknown): value is Work =>
  holdsScenario(value) && "id" in value && typeof value.id === "string";

export const tabUndo = ({ id }: Work): Undo<Work> => keptUndo(WORKBENCH, id, isWork);

/** Work that this tab has had open: the one with that id, or else the last. */
export function tabWork(id = readStored("sessionStorage", "current")): (Work & Spot) | null {
  const work = readStored("sessionStorage", `work.${String(id)}`);
  if (!isWork(work)) return null;
  const spot = readStored("sessionStorage", `spot.${work.id}`) as Spot | null;
  return { ...work, step: spot?.step, at: spot?.at, selection: spot?.selection ?? null };
}

export function keepSpot({ id }: Work, spot: Spot): void {
  writeStored("sessionStorage", `spot.${id}`, spot);
}

/** Returns the function that stops it. */
export function autosave(workspace: Workspace): () => void {
  const { store, session } = workspace;
  const stopNaming = onRename(
    () => workspace.work?.id,
    (name) => name !== workspace.work?.scenario.title && workspace.type("title", name),
  );
  const stopWork = store.subscribe(({ work, past, future }, before) => {
    if (!work) return;
    if (past !== before.past) keepUndo(WORKBENCH, work.id, { past, future });
    if (work === before.work) return;
    const { id, scenario, text } = work;
    const edited = id === before.work?.id && !isSame(scenario, before.work.scenario);
    const saved = [
      writeStored("sessionStorage", `work.${id}`, work),
      writeStored("sessionStorage", "current", id),
      !edited || saveWork(id, { scenario, text }),
    ].every(Boolean);
    if (!saved && edited) warnUnsaved();
  });
  const stopSpot = session.store.subscribe((state) => {
    const { run, step, selection, arriving } = state;
    const { work } = store.getState();
    if (!work || arriving || isHurrying(state) || !runsAlike(run?.scenario, work.scenario)) return;
    keepSpot(work, { at: anchorOf(step, run), selection });
  });
  return () => {
    stopNaming();
    stopWork();
    stopSpot();
  };
}
