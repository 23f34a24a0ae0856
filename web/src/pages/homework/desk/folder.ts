// One student's attempts at one assignment. Each is saved as it changes, and challenges are judged.
import { createStore, type StoreApi } from "zustand/vanilla";
import { type Attempt, isBlank, NO_ATTEMPT } from "../../../client/homework/attempt.ts";
import type { Judgement } from "../../../client/homework/judge.ts";
import { fit } from "../../../client/homework/refit.ts";
import { digestOf, hashOf, normalId, variantOf } from "../../../client/homework/variant.ts";
import type { Assignment, Task } from "../../../client/protocol/index.ts";
import { inView } from "../../../ui/view.ts";
import type { Connection } from "../../../worker/connection.ts";
import type { Source } from "../source.ts";
import { isSameAttempt, Locker, type Saved } from "./locker.ts";

export interface Page {
  readonly attempt: Attempt;
  /** Of the attempt as it is now. For a question it says only whether the answer can be read. */
  readonly judgement?: Judgement;
  /** Work on this task that was set aside, and can be brought back. */
  readonly other?: Attempt;
}

const JUDGE_AFTER_MS = 350;

export class Folder {
  readonly variant: Assignment;
  readonly id: string;
  /** Under which its work is stored. */
  readonly key: string;
  readonly store: StoreApi<ReadonlyMap<Task, Page>>;
  readonly #source: Source;
  readonly #locker: Locker;
  /** That of the assignment's own link, if this folder is a copy opened from a hand-in. */
  readonly #home: Locker | null;
  readonly #connection: Connection;
  readonly #timers = new Map<Task, ReturnType<typeof setTimeout>>();

  constructor(source: Source, id: string, connection: Connection) {
    const { assignment, handIn } = source;
    this.variant = variantOf(assignment, id);
    this.id = id;
    this.#source = source;
    this.#connection = connection;
    const lockerOf = (copy: unknown): Locker =>
      new Locker(
        `homework.${hashOf(assignment.name, assignment.seed, normalId(id), copy).toString(36)}`,
      );
    // A link that was handed in opens as a copy, so that it shows what was handed in.
    this.#locker = lockerOf(handIn ? [...handIn.attempts] : null);
    this.#home = handIn ? lockerOf(null) : null;
    this.key = this.#locker.key;
    const pages = this.variant.tasks.map((task): [Task, Page] => {
      const { attempt, other } = this.#saved(task);
      return [task, { attempt: fit(task, attempt), other }];
    });
    this.store = createStore<ReadonlyMap<Task, Page>>(() => new Map(pages));
  }

  /** Judges what was saved, and follows other tabs. Returns the function that stops it. */
  start(): () => void {
    for (const task of this.variant.tasks) {
      const saved = this.#saved(task);
      if (!isBlank(saved.attempt)) this.#home?.merge(task.name, saved);
      if (!isSameAttempt(saved.attempt, this.attemptAt(task))) void this.#refit(task, saved);
      this.#judgeSoon(task);
    }
    const follow = (): void => {
      for (const task of this.variant.tasks) this.#take(task, this.#saved(task));
    };
    addEventListener("storage", follow);
    return () => {
      removeEventListener("storage", follow);
      this.#timers.forEach(clearTimeout);
    };
  }

  attemptAt(task: Task): Attempt {
    return this.store.getState().get(task)?.attempt ?? NO_ATTEMPT;
  }

  change(task: Task, change: Partial<Attempt>): void {
    const base = this.attemptAt(task);
    const attempt = { ...base, ...change };
    if (isSameAttempt(attempt, base)) return;
    const saved = { attempt, changed: Date.now(), other: this.store.getState().get(task)?.other };
    this.#save(task, saved);
    this.#home?.merge(task.name, saved, base);
  }

  /** Exchanges the attempt with the one that was set aside. */
  swap(task: Task): void {
    const { attempt, other } = this.store.getState().get(task) ?? {};
    if (other) this.#save(task, { attempt: other, changed: Date.now(), other: attempt });
  }

  linkTo(pages: ReadonlyMap<Task, Page>): Promise<string> {
    const { variant, id } = this;
    const begun = [...pages].filter(([, { attempt }]) => !isBlank(attempt));
    const handIn = {
      name: variant.name,
      id,
      digest: digestOf(variant),
      attempts: new Map(begun.map(([task, { attempt }]) => [task.name, attempt])),
      changed: Object.fromEntries(begun.map(([task]) => [task.name, this.#saved(task).changed])),
      file: this.#source.file,
    };
    return this.#connection.call((core) =>
      core.homework.handInLink(handIn, inView(location.href, "page")),
    );
  }

  #saved({ name }: Task): Saved {
    const { attempts, changed } = this.#source.handIn ?? {};
    // A computer whose clock is ahead must not make its work the newest for ever.
    const time = Math.min(Number(changed?.[name]) || 0, Date.now());
    return this.#locker.read(name) ?? { attempt: attempts?.get(name) ?? NO_ATTEMPT, changed: time };
  }

  #save(task: Task, saved: Saved): void {
    this.#locker.write(task.name, saved);
    this.#take(task, saved);
  }

  #take(task: Task, saved: Saved): void {
    const attempt = fit(task, saved.attempt);
    if (isSameAttempt(attempt, this.attemptAt(task))) return;
    this.#put(task, { attempt, other: saved.other, judgement: undefined });
    this.#judgeSoon(task);
  }

  #put(task: Task, change: Partial<Page>): void {
    const page = { attempt: NO_ATTEMPT, ...this.store.getState().get(task), ...change };
    this.store.setState((pages) => new Map(pages).set(task, page), true);
  }

  /** Looks for a better place for work that was done on another version of the assignment. */
  async #refit(task: Task, saved: Saved): Promise<void> {
    const shown = this.attemptAt(task);
    const attempt = await this.#connection
      .call((core) => core.homework.refit(task, saved.attempt, this.variant.mostUnits))
      .catch(() => shown);
    if (shown !== this.attemptAt(task) || isSameAttempt(attempt, shown)) return;
    this.#save(task, { ...saved, attempt });
  }

  #judgeSoon(task: Task): void {
    clearTimeout(this.#timers.get(task));
    this.#timers.set(
      task,
      setTimeout(() => void this.#judge(task), task.answer === null ? JUDGE_AFTER_MS : 0),
    );
  }

  async #judge(task: Task): Promise<void> {
    const attempt = this.attemptAt(task);
    const judgement = await this.#connection
      .call((core) =>
        task.answer === null
          ? core.homework.judge(task, attempt, this.variant.mostUnits)
          : core.homework.checkAnswer(task, attempt.answer),
      )
      .catch(() => ({ passed: false, reason: "The simulator stopped on this attempt." }));
    if (attempt === this.attemptAt(task)) this.#put(task, { judgement });
  }
}

export const STANDINGS = {
  open: { label: "Not started", tone: "neutral" },
  answered: { label: "Answered", tone: "neutral" },
  unreadable: { label: "Cannot be read", tone: "bad" },
  judging: { label: "Checking…", tone: "neutral" },
  solved: { label: "Solved", tone: "good" },
  unsolved: { label: "Not solved yet", tone: "warning" },
} as const;

export function standingOf(task: Task, page?: Page): (typeof STANDINGS)[keyof typeof STANDINGS] {
  if (!page || isBlank(page.attempt)) return STANDINGS.open;
  if (task.answer !== null) {
    return page.judgement?.passed === false ? STANDINGS.unreadable : STANDINGS.answered;
  }
  if (!page.judgement) return STANDINGS.judging;
  return page.judgement.passed ? STANDINGS.solved : STANDINGS.unsolved;
}
