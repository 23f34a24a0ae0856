import { inBackground } from "../worker/connection.ts";

/** One that returns a promise holds up those after it until that settles, and may give its own rest. */
export type Move = (() => void | Promise<void>) | (() => Promise<Move | undefined>);

/** Makes the user's moves in the order in which they came, and holds them while they cannot be made. */
export class Turns {
  readonly #isReady: () => boolean;
  #waiting: Move[] = [];
  #busy = false;
  /** While a move is being made: those that it has asked for. */
  #sequel: Move[] | null = null;

  constructor(isReady: () => boolean) {
    this.#isReady = isReady;
  }

  /** A move that another asks for is part of it, and goes before those that wait. */
  take(move: Move): void {
    (this.#sequel ?? this.#waiting).push(move);
    this.proceed();
  }

  /** Drops the moves that came before. From inside a move, those that wait came after. */
  clear(): void {
    if (this.#sequel) this.#sequel = [];
    else this.#waiting = [];
  }

  /** To be called whenever the answer of `isReady` may have changed. */
  proceed(): void {
    if (this.#busy || !this.#isReady()) return;
    const move = this.#waiting.shift();
    if (move) this.#make(move);
  }

  #make(move: Move): void {
    this.#busy = true;
    let unfinished: ReturnType<Move> = undefined;
    this.#sequel = [];
    try {
      unfinished = move();
    } finally {
      this.#waiting.unshift(...this.#sequel);
      this.#sequel = null;
      if (unfinished) inBackground(this.#resume(unfinished));
      else this.#finish();
    }
  }

  async #resume(unfinished: Promise<void> | Promise<Move | undefined>): Promise<void> {
    let rest: Awaited<typeof unfinished> = undefined;
    try {
      rest = await unfinished;
    } finally {
      if (rest) this.#make(rest);
      else this.#finish();
    }
  }

  #finish(): void {
    this.#busy = false;
    this.proceed();
  }
}
