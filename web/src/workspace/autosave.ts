// Work is saved on every keystroke, and synchronously, so that no reload can outrun it. Each tab
// keeps what its history entries show; edited work also goes to a list that all tabs share.
import type { Link } from "../client/link.ts";
import { anchorOf } from "../client/position.ts";
import type { Place, Scenario } from "../client/protocol/index.ts";
import { readStored, writeStored, warnUnsaved } from "../ui/storage.ts";
import { runsAlike, type Work, type Workspace } from "./workspace.ts";
import { isHurrying } from "../session/pace.ts";

export interface RecentWork extends Work {
  savedAt: number;
}

export interface Spot extends Pick<Link, "step" | "at"> {
  selection: Place | null;
}

const MOST_RECENT = 30;

function isWork(value: unknown): value is Work {
  const { id, scenario } = (value ?? {}) as { id?: unknown; scenario?: Partial<Scenario> };
  if (!scenario?.set) return false;
  const { title, preset, seed, script, set } = scenario;
  return [id, title, preset, seed, script, ...Object.values(set)].every(
    (text) => typeof text === "string",
  );
}

/** Newest first. */
export function recentWork(): RecentWork[] {
  const stored = readStored("localStorage", "recent");
  const list: unknown[] = Array.isArray(stored) ? stored : [];
  return list.filter(
    (item): item is RecentWork =>
      isWork(item) && "savedAt" in item && Number.isFinite(item.savedAt),
  );
}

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

function keepRecent(work: Work): boolean {
  const text = JSON.stringify(work.scenario);
  const others = recentWork().filter(
    ({ id, scenario }) => id !== work.id && JSON.stringify(scenario) !== text,
  );
  const list = [{ ...work, savedAt: Date.now() }, ...others].slice(0, MOST_RECENT);
  return writeStored("localStorage", "recent", list);
}

/** Returns the function that stops it. */
export function autosave({ store, session }: Workspace): () => void {
  const stopWork = store.subscribe(({ work }, before) => {
    if (!work || work === before.work) return;
    const edited = work.id === before.work?.id;
    const saved = [
      writeStored("sessionStorage", `work.${work.id}`, work),
      writeStored("sessionStorage", "current", work.id),
      !edited || keepRecent(work),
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
    stopWork();
    stopSpot();
  };
}
