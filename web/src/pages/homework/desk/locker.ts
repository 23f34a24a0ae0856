// Where this browser keeps a student's work: an entry for each task, which all tabs share.
import { type Attempt, isBlank, isRecord, readAttempt } from "../../../client/homework/attempt.ts";
import { readStored, warnUnsaved, writeStored } from "../../../ui/storage.ts";

export interface Saved {
  readonly attempt: Attempt;
  /** When it was last changed, in milliseconds since 1970; 0 if that is not known. */
  readonly changed: number;
  /** Different work on the same task, set aside when a hand-in link and this browser disagreed. */
  readonly other?: Attempt;
}

export const isSameAttempt = (a: Attempt, b: Attempt): boolean =>
  JSON.stringify(a) === JSON.stringify(b);

export class Locker {
  readonly key: string;

  constructor(key: string) {
    this.key = key;
  }

  read(task: string): Saved | null {
    const stored = readStored("localStorage", `${this.key}.${task}`);
    const attempt = readAttempt(stored);
    if (!attempt || !isRecord(stored)) return null;
    const changed = typeof stored.changed === "number" ? stored.changed : 0;
    return { attempt, changed, other: readAttempt(stored.other) ?? undefined };
  }

  write(task: string, { attempt, changed, other }: Saved): void {
    if (writeStored("localStorage", `${this.key}.${task}`, { ...attempt, changed, other })) return;
    warnUnsaved("The link under Hand in keeps a copy.");
  }

  /**
   * Takes work from a hand-in link, unless what is here is newer. Whatever it replaces is set aside,
   * except `base`, from which that work was made. So is the link's, if its age is not known.
   */
  merge(task: string, { attempt, changed }: Saved, base?: Attempt): void {
    const here = this.read(task);
    if (here && isSameAttempt(here.attempt, attempt)) return;
    if (!here || isBlank(here.attempt) || (base && isSameAttempt(here.attempt, base))) {
      this.write(task, { attempt, changed, other: here?.other });
    } else if (isBlank(attempt)) {
      return;
    } else if (changed > here.changed) {
      this.write(task, { attempt, changed, other: here.attempt });
    } else if (changed === 0) {
      this.write(task, { ...here, other: here.other ?? attempt });
    }
  }
}
