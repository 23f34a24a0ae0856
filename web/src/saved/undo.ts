// A page's undo history, kept for the tab so that it outlasts a reload.
import { readStored, writeStored } from "../ui/storage.ts";

export interface Undo<Step> {
  readonly past: Step[];
  readonly future: Step[];
}

/** For each direction. The tab's storage must keep room for the work itself. */
const MOST_CHARACTERS = 250_000;

function nearest<Step>(steps: Step[]): Step[] {
  let size = 0;
  const over = steps.findIndex((step) => (size += JSON.stringify(step).length) > MOST_CHARACTERS);
  return over < 0 ? steps : steps.slice(0, over);
}

export function keepUndo<Step>(page: string, work: string, { past, future }: Undo<Step>): void {
  const kept = { work, past: nearest(past.toReversed()).reverse(), future: nearest(future) };
  writeStored("sessionStorage", `undo.${page}`, kept);
}

/** Empty unless `work` is what the page last had open. */
export function keptUndo<Step>(
  page: string,
  work: string,
  isStep: (value: unknown) => value is Step,
): Undo<Step> {
  const kept = Object(readStored("sessionStorage", `undo.${page}`)) as Record<string, unknown>;
  const steps = (list: unknown): Step[] =>
    kept.work === work && Array.isArray(list) ? list.filter(isStep) : [];
  return { past: steps(kept.past), future: steps(kept.future) };
}
