import { inBackground } from "../worker/connection.ts";

/** One that returns a promise holds up those after it until that settles. */
export type Move = () => void | Promise<void>;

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

  clear(): void {
    this.#waiting = [];
    this.#sequel &&= [];
  }

  /** To be called whenever the answer of `isReady` may have changed. */
  proceed(): void {
    if (this.#busy || !this.#isReady()) return;
    const move = this.#waiting.shift();
    if (!move) return;
    const finish = (): void => {
      this.#busy = false;
      this.proceed();
    };
    this.#busy = true;
    let unfinished: ReturnType<Move> = undefined;
    this.#sequel = [];
    try {
      unfinished = move();
    } finally {
      this.#waiting.unshift(...this.#sequel);
      this.#sequel = null;
      if (unfinished) inBackground(unfinished.finally(finish));
      else finish();
    }
  }
}
