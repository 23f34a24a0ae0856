import { lineStep, type Position, stepAt } from "../client/position.ts";
import type { EventKind, Scenario } from "../client/protocol/index.ts";
import { Connection } from "../worker/connection.ts";
import type { Direction } from "../worker/runner.ts";
import { type Connect, Driver } from "./driver.ts";
import { nextKeyStep, previousKeyStep } from "./key-steps.ts";
import { beatOf } from "./pace.ts";
import type { LoadOptions } from "./reducer.ts";
import { isAtEnd, isComputing, type SessionState } from "./state.ts";
import { type Move, Turns } from "./turns.ts";

export type { LoadOptions } from "./reducer.ts";

const RETRY_MS = 30;
const RUN_AFTER_TYPING_MS = 300;

const toWorker: Connect = (onDeath) => new Connection(onDeath);

export function stepFrom({ run, step, keyed }: SessionState, direction: Direction): number {
  if (run && keyed) return (direction === "next" ? nextKeyStep : previousKeyStep)(run, step);
  return step + (direction === "next" ? 1 : -1);
}

/**
 * One scenario being run and watched, with a worker of its own. A page may hold several.
 *
 * No move is lost to a race. One that comes while a scenario loads, or while a jump is looking, waits
 * its turn; one that aims beyond the first pass is tried again as the pass goes on.
 */
export class Session extends Driver {
  readonly #turns = new Turns(() => !this.state.loading);
  /** The latest move, if the first pass had not come far enough for it. */
  #unfinished: (() => void | Promise<void>) | null = null;
  #clock: ReturnType<typeof setTimeout> | undefined;
  #stopAt = Infinity;
  #typingPause: ReturnType<typeof setTimeout> | undefined;

  constructor({ abridged = false, keyed = false, connect = toWorker } = {}) {
    super(connect);
    this.store.setState({ abridged, keyed });
    this.store.subscribe(({ playing, speed, arriving }, before) => {
      if (playing === before.playing && speed === before.speed && arriving === before.arriving)
        return;
      clearTimeout(this.#clock);
      if (!playing) this.#stopAt = Infinity;
      else if (!arriving) this.#wind();
    });
    this.store.subscribe(({ run }, before) => {
      if (run !== before.run) this.#turns.take(() => this.#unfinished?.());
      this.#turns.proceed();
    });
  }

  override load(scenario: Scenario, options: LoadOptions = {}): void {
    if (options.at !== undefined) {
      this.#turns.clear();
      this.#unfinished = null;
    }
    super.load(scenario, options);
    this.#dropTyped();
  }

  /** Pauses, and loads the scenario once typing stops or a move needs its run. */
  loadTyped(scenario: Scenario): void {
    clearTimeout(this.#typingPause);
    this.#halt();
    this.#take(() => this.#halt());
    this.store.setState({ typed: scenario });
    this.#typingPause = setTimeout(() => this.load(scenario), RUN_AFTER_TYPING_MS);
  }

  override close(): void {
    this.#dropTyped();
    super.close();
  }

  override cancel(): void {
    this.inTurn(() => super.cancel());
  }

  /** Acts once the newest scenario is on screen and every earlier move has been made. */
  inTurn(move: Move): void {
    if (this.state.typed) this.load(this.state.typed);
    this.#take(move);
  }

  seek(step: number): void {
    this.inTurn(() => this.rest(step));
  }

  /** For a step that depends on where the earlier moves end. */
  seekFrom(choose: (state: SessionState) => number): void {
    this.inTurn(() => this.rest(choose(this.state)));
  }

  /** One step, or one key step. */
  stepOnce(direction: Direction): void {
    this.seekFrom((state) => stepFrom(state, direction));
  }

  stepLine(direction: Direction): void {
    this.seekFrom(({ run, step }) => lineStep(run?.overview.lines ?? [], step, direction));
  }

  /** Short of a position that is still being computed, goes as far as it can, and the rest later. */
  goTo(position: Position): void {
    const arrive = (): boolean => {
      const { run } = this.state;
      const step = run && stepAt(position, run);
      if (step === null) return false;
      this.#unfinished = null;
      this.rest(step);
      return true;
    };
    this.inTurn(() => {
      if (arrive()) return;
      this.rest(Infinity);
      if (isComputing(this.state)) this.#unfinished = () => void arrive();
    });
  }

  /** Goes to the nearest event of a kind, or calls `onNone`. */
  jump(kind: EventKind, direction: Direction, onNone: () => void): void {
    const look = async (): Promise<void> => {
      this.#unfinished = null;
      this.#halt();
      const { run, step, fault } = this.state;
      if (!run || fault !== null) return;
      const mayYetCome = direction === "next" && isComputing(this.state);
      const found = await this.connection.call((core) => core.runner.find(kind, step, direction));
      if (this.state.loading || run.scenario !== this.state.run?.scenario) return;
      // The worker may be a slice ahead of what it has reported.
      if (found !== null && found <= this.state.run.progress.steps) this.rest(found);
      else if (mayYetCome) this.#unfinished = look;
      else onNone();
    };
    this.inTurn(look);
  }

  /** Plays from the step on screen, and pauses at `step`. */
  playTo(step: number): void {
    this.inTurn(() => {
      if (step <= this.state.step) return;
      this.#stopAt = step;
      this.store.setState({ playing: true });
    });
  }

  pause(): void {
    this.#halt();
    this.inTurn(() => this.#halt());
  }

  /** At the end, starts over. */
  togglePlay(): void {
    this.inTurn(() => {
      if (this.state.playing || !this.state.run) return this.#halt();
      this.show(isAtEnd(this.state) ? 1 : this.state.step + 1);
      this.store.setState({ playing: true });
    });
  }

  setSpeed(speed: number): void {
    this.store.setState({ speed });
  }

  /** Stops at a step that the user has chosen. */
  protected rest(step: number): void {
    this.#halt();
    this.show(step);
  }

  #take(move: Move): void {
    this.#turns.take(() => void (this.#unfinished = null));
    this.#turns.take(move);
  }

  #dropTyped(): void {
    clearTimeout(this.#typingPause);
    if (this.state.typed) this.store.setState({ typed: null });
  }

  #halt(): void {
    if (this.state.playing) this.store.setState({ playing: false });
  }

  /** A caption's length is known only once its frame has come, so the wait is looked at again. */
  #wind(waitMs = RETRY_MS, since = performance.now()): void {
    clearTimeout(this.#clock);
    this.#clock = setTimeout(() => {
      const beat = beatOf(this.state);
      if (!beat || this.behind) return this.#wind(RETRY_MS, since);
      const left = since + beat.waitMs - performance.now();
      if (left > 1) return this.#wind(left, since);
      this.show(Math.min(beat.next, this.#stopAt));
      if (isAtEnd(this.state) || this.state.step >= this.#stopAt) this.#halt();
      else this.#wind();
    }, waitMs);
  }
}
