// Moving through a lesson. Its opening is step 0, and its summary is the run's closing step.
import { nextKeyStep, previousKeyStep } from "../../session/key-steps.ts";
import { stepAfter } from "../../session/pace.ts";
import { type Scene, scenesOf } from "../../session/scenes.ts";
import type { Session } from "../../session/session.ts";
import { isComputing, lastStep, type Run } from "../../session/state.ts";

/** Narration is written for the lesson's own settings, so a variant has no scene of words alone. */
export function lessonScenes(run: Run | null, isVariant: boolean): Scene[] {
  return run ? scenesOf(run).filter(({ commands }) => !isVariant || commands.length > 0) : [];
}

export class Moves {
  readonly #session: Session;
  readonly #scenes: Scene[];

  constructor(session: Session, scenes: Scene[]) {
    this.#session = session;
    this.#scenes = scenes;
  }

  get #step(): number {
    return this.#session.state.step;
  }

  get #scene(): Scene | undefined {
    return this.#scenes.findLast(({ first }) => first <= this.#step);
  }

  /** A question waits for its answer; any other scene plays. */
  enter(scene: Scene): void {
    this.#session.seek(scene.first);
    if (scene.spoken?.kind !== "ask") this.#session.playTo(scene.last);
  }

  /** Plays a waiting question, or skips the rest of a scene, or goes on to the next. */
  next(): void {
    if (isComputing(this.#session.state)) return;
    const [scene, step] = [this.#scene, this.#step];
    if (scene && step < scene.last) {
      const isWaiting = step === scene.first && !this.#session.state.playing;
      return isWaiting ? this.#session.playTo(scene.last) : this.#session.seek(scene.last);
    }
    const following = this.#scenes.find(({ first }) => first > step);
    if (following) this.enter(following);
    else this.#session.seek(lastStep(this.#session.state));
  }

  /** To the end of the scene before. */
  back(): void {
    const from = this.#step >= lastStep(this.#session.state) ? this.#step : this.#scene?.first;
    this.#session.seek(this.#scenes.findLast(({ last }) => last < (from ?? 0))?.last ?? 0);
  }

  /** At the scene's end, plays it again. */
  togglePlay(): void {
    const scene = this.#scene;
    if (this.#session.state.playing) return this.#session.pause();
    if (!scene) return this.next();
    if (this.#step >= scene.last) this.#session.seek(scene.first);
    this.#session.playTo(scene.last);
  }

  stepForward(): void {
    const [scene, step] = [this.#scene, this.#step];
    if (scene && step < scene.last) {
      const [{ run, keyed }, next] = [this.#session.state, stepAfter(scene, step)];
      return this.#session.seek(run && keyed ? nextKeyStep(run, next - 1) : next);
    }
    const following = this.#scenes.find(({ first }) => first > step);
    this.#session.seek(following?.first ?? lastStep(this.#session.state));
  }

  stepBack(): void {
    const [scene, step] = [this.#scene, this.#step];
    if (!scene || step === scene.first || step > scene.last) return this.back();
    const { run, keyed } = this.#session.state;
    const before = run && keyed ? previousKeyStep(run, step) : step - 1;
    const command = scene.commands.findLast(({ first }) => first <= before);
    this.#session.seek(command ? Math.min(before, command.last) : scene.first);
  }
}
