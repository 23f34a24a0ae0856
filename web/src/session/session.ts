import type { EventKind } from "../client/protocol/index.ts";
import type { Direction } from "../worker/runner.ts";
import { Driver } from "./driver.ts";
import { beatOf } from "./pace.ts";
import { lineStep, type Position, stepAt } from "./position.ts";
import { isAtEnd } from "./state.ts";

export type { LoadOptions } from "./driver.ts";

const RETRY_MS = 30;

/** One scenario being run and watched, with a worker of its own. A page may hold several. */
export class Session extends Driver {
  #clock: ReturnType<typeof setTimeout> | undefined;
  #stopAt = Infinity;

  constructor({ abridged = false } = {}) {
    super();
    this.store.setState({ abridged });
    this.store.subscribe(({ playing, speed, arriving }, before) => {
      if (playing === before.playing && speed === before.speed && arriving === before.arriving)
        return;
      clearTimeout(this.#clock);
      if (!playing) this.#stopAt = Infinity;
      else if (!arriving) this.#wind();
    });
  }

  seek(step: number): void {
    this.pause();
    this.show(step);
  }

  stepBy(steps: number): void {
    this.seek(this.state.step + steps);
  }

  stepLine(direction: Direction): void {
    this.seek(lineStep(this.state.run?.overview.lines ?? [], this.state.step, direction));
  }

  goTo(position: Position): void {
    const { run } = this.state;
    if (run) this.seek(stepAt(position, run) ?? run.progress.steps);
  }

  /** Goes to the nearest event of a kind, and says whether there was one. */
  async jump(kind: EventKind, direction: Direction): Promise<boolean> {
    this.pause();
    const { run, step, fault } = this.state;
    if (!run || fault !== null) return false;
    const found = await this.connection.call((core) => core.runner.find(kind, step, direction));
    const unmoved = run.scenario === this.state.run?.scenario && step === this.state.step;
    if (found !== null && unmoved) this.seek(found);
    return found !== null;
  }

  /** At the end, starts over. */
  play(): void {
    if (!this.state.run) return;
    this.show(isAtEnd(this.state) ? 1 : this.state.step + 1);
    this.store.setState({ playing: true });
  }

  /** Plays from the step on screen, and pauses at `step`. */
  playTo(step: number): void {
    if (step <= this.state.step) return;
    this.#stopAt = step;
    this.store.setState({ playing: true });
  }

  pause(): void {
    if (this.state.playing) this.store.setState({ playing: false });
  }

  togglePlay(): void {
    if (this.state.playing) this.pause();
    else this.play();
  }

  setSpeed(speed: number): void {
    this.store.setState({ speed });
  }

  #wind(waitMs = beatOf(this.state)?.waitMs): void {
    clearTimeout(this.#clock);
    this.#clock = setTimeout(() => {
      const beat = beatOf(this.state);
      if (!beat || this.behind) return this.#wind(RETRY_MS);
      this.show(Math.min(beat.next, this.#stopAt));
      if (isAtEnd(this.state) || this.state.step >= this.#stopAt) this.pause();
      else this.#wind();
    }, waitMs);
  }
}
