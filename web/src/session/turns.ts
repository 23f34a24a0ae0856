import { inBackground } from "../worker/connection.ts";

/** One that returns a promise holds up those after it until that settles. */
export type Move = () => void | Promise<void>;

/** Makes the user's moves in the order in which they came, and holds them while they cannot be made. */
export class Turns {
  readonly #isReady: () => boolean;
  #waiting: Move[] = [];
  #busy = false;

  constructor(isReady: () => boolean) {
    this.#isReady = isReady;
  }

  take(move: Move): void {
    this.#waiting.push(move);
    this.proceed();
  }

  clear(): void {
    this.#waiting = [];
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
    try {
      unfinished = move();
    } finally {
      if (unfinished) inBackground(unfinished.finally(finish));
      else finish();
    }
  }
}
