// One student's attempts at one assignment. Each is saved as it changes, and challenges are judged.
import { createStore, type StoreApi } from "zustand/vanilla";
import {
  type Attempt,
  isBlank,
  NO_ATTEMPT,
  readAttempt,
} from "../../../client/homework/attempt.ts";
import type { Judgement } from "../../../client/homework/judge.ts";
import { digestOf, hashOf, normalId, variantOf } from "../../../client/homework/variant.ts";
import type { Assignment, Task } from "../../../client/protocol/index.ts";
import { readStored, writeStored, warnUnsaved } from "../../../ui/storage.ts";
import { inView } from "../../../ui/view.ts";
import type { Connection } from "../../../worker/connection.ts";
import type { Source } from "../source.ts";

export interface Page {
  readonly attempt: Attempt;
  /** Of the attempt as it is now. A question has none until it is marked. */
  readonly judgement?: Judgement;
}

const JUDGE_AFTER_MS = 350;

export class Folder {
  readonly variant: Assignment;
  readonly id: string;
  /** Under which its work is stored. */
  readonly key: string;
  readonly store: StoreApi<ReadonlyMap<Task, Page>>;
  readonly #source: Source;
  readonly #connection: Connection;
  readonly #timers = new Map<Task, ReturnType<typeof setTimeout>>();

  constructor(source: Source, id: string, connection: Connection) {
    const { assignment, handIn } = source;
    this.variant = variantOf(assignment, id);
    this.id = id;
    this.#source = source;
    this.#connection = connection;
    // A link that was handed in opens as a copy, and never replaces newer work.
    const copy = handIn ? [...handIn.attempts] : null;
    this.key = `homework.${hashOf(assignment.name, assignment.seed, normalId(id), copy).toString(36)}`;
    const pages = this.variant.tasks.map((task): [Task, Page] => [
      task,
      { attempt: this.#saved(task) },
    ]);
    this.store = createStore<ReadonlyMap<Task, Page>>(() => new Map(pages));
  }

  /** Judges what was saved, and follows other tabs. Returns the function that stops it. */
  start(): () => void {
    for (const task of this.variant.tasks) this.#judgeSoon(task);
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
    const attempt = { ...this.attemptAt(task), ...change };
    if (!this.#take(task, attempt)) return;
    if (writeStored("localStorage", `${this.key}.${task.name}`, attempt)) return;
    warnUnsaved("The link under Hand in keeps a copy.");
  }

  link(): Promise<string> {
    const { variant, id } = this;
    const attempts = variant.tasks
      .map((task): [string, Attempt] => [task.name, this.attemptAt(task)])
      .filter(([, attempt]) => !isBlank(attempt));
    const handIn = {
      name: variant.name,
      id,
      digest: digestOf(variant),
      attempts: new Map(attempts),
      file: this.#source.file,
    };
    return this.#connection.call((core) =>
      core.homework.handInLink(handIn, inView(location.href, "page")),
    );
  }

  #saved(task: Task): Attempt {
    const stored = readAttempt(readStored("localStorage", `${this.key}.${task.name}`));
    return stored ?? this.#source.handIn?.attempts.get(task.name) ?? NO_ATTEMPT;
  }

  /** Says whether the attempt is new. */
  #take(task: Task, attempt: Attempt): boolean {
    if (JSON.stringify(attempt) === JSON.stringify(this.attemptAt(task))) return false;
    this.#put(task, { attempt });
    this.#judgeSoon(task);
    return true;
  }

  #put(task: Task, page: Page): void {
    this.store.setState((pages) => new Map(pages).set(task, page), true);
  }

  #judgeSoon(task: Task): void {
    if (task.answer !== null) return;
    clearTimeout(this.#timers.get(task));
    this.#timers.set(
      task,
      setTimeout(() => void this.#judge(task), JUDGE_AFTER_MS),
    );
  }

  async #judge(task: Task): Promise<void> {
    const attempt = this.attemptAt(task);
    const judgement = await this.#connection
      .call((core) => core.homework.judge(task, attempt, this.variant.mostUnits))
      .catch(() => ({ passed: false, reason: "The simulator stopped on this attempt." }));
    if (attempt === this.attemptAt(task)) this.#put(task, { attempt, judgement });
  }
}

const STANDINGS = {
  open: { label: "Not started", tone: "neutral" },
  answered: { label: "Answered", tone: "neutral" },
  judging: { label: "Checking…", tone: "neutral" },
  solved: { label: "Solved", tone: "good" },
  unsolved: { label: "Not solved yet", tone: "warning" },
} as const;

export function standingOf(task: Task, page?: Page): (typeof STANDINGS)[keyof typeof STANDINGS] {
  if (!page || isBlank(page.attempt)) return STANDINGS.open;
  if (task.answer !== null) return STANDINGS.answered;
  if (!page.judgement) return STANDINGS.judging;
  return page.judgement.passed ? STANDINGS.solved : STANDINGS.unsolved;
}
