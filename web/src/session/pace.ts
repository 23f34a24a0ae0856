// How long playback stays on a step, and where it goes next.
import { keyStepsAt, nextKeyStep } from "./key-steps.ts";
import { type Scene, type SceneLine, sceneAt, type Stretch } from "./scenes.ts";
import { NORMAL_SPEED, stepMsAt } from "./speed.ts";
import type { SessionState } from "./state.ts";

type Extent = Parameters<typeof sceneAt>[0];

export interface Pace {
  speed: number;
  /** As a lesson plays: past `expect` lines, and quickly through the middle of a long command. */
  abridged: boolean;
  keyed: boolean;
  /** The length of the caption on screen. */
  words?: number;
  /** For reduced motion: a hurried stretch is one jump, and not a flicker. */
  calm: boolean;
}

export interface Beat {
  waitMs: number;
  next: number;
  /** The step on screen is one of many that pass in a moment. */
  hurried: boolean;
}

const SHORTEST_STEP_MS = 30;
/** Nobody follows more pictures than this, and each one costs the page a frame. */
export const FAST_TICK_MS = 100;
const HURRIED_TICK_MS = 80;
const TICKS_TO_A_STRETCH = 10;
/** Of a long command, a lesson shows how it begins and how it ends. */
const OPENING_STEPS = 12;
const CLOSING_STEPS = 8;
const FEWEST_WORTH_HURRYING = 6;
export const MS_PER_WORD = 280;
/** A lesson's narration stays on screen, so its scene need not wait until all of it is read. */
const LONGEST_LEAD_IN_MS = 2_500;

/** A key step's caption is read beside its picture, more quickly than narration. */
const MS_PER_CAPTION_WORD = 210;
const USUAL_WORDS = 20;
/** How long a hurried line rests on its last key step. */
const GLANCE_MS = 700;

export const wordsIn = (text: string): number => text.split(/\s+/).length;

function hurriedPart({ first, last, hurried }: SceneLine, abridged: boolean): Stretch | null {
  if (hurried) return { first, last };
  const middle = { first: first + OPENING_STEPS, last: last - CLOSING_STEPS };
  return abridged && middle.last - middle.first >= FEWEST_WORTH_HURRYING ? middle : null;
}

function stayOnWords({ spoken }: Scene, { speed, abridged }: Pace): number {
  const reading = wordsIn(spoken?.text ?? "") * MS_PER_WORD;
  if (!abridged) return Math.max(reading / speed, stepMsAt(speed));
  return spoken?.kind === "ask" ? HURRIED_TICK_MS : Math.min(reading, LONGEST_LEAD_IN_MS) / speed;
}

/** The scene's step after this one, leaving out its `expect` lines. */
export function stepAfter(scene: Scene | undefined, step: number): number {
  const command = scene?.commands.find(({ last }) => last > step);
  return Math.max(step + 1, command?.first ?? 0);
}

/** A hurried line that has key steps goes straight to its last. */
function nextStop(run: Extent, scene: Scene | undefined, step: number, pace: Pace): number {
  const next = pace.abridged ? stepAfter(scene, step) : step + 1;
  if (!pace.keyed || keyStepsAt(run, next).length === 0) return next;
  const command = scene?.commands.find(({ last }) => last >= next);
  return command?.hurried ? command.last : nextKeyStep(run, next - 1);
}

export function beatAt(run: Extent, step: number, pace: Pace): Beat {
  const stepMs = stepMsAt(pace.speed);
  // Steps that come faster than the screen can draw are taken several at a time.
  if (stepMs < SHORTEST_STEP_MS) {
    const next = step + Math.round(FAST_TICK_MS / stepMs);
    return { waitMs: FAST_TICK_MS, next, hurried: true };
  }
  const scene = sceneAt(run, step);
  const next = nextStop(run, scene, step, pace);
  if (scene?.spoken && step === scene.first) {
    return { waitMs: stayOnWords(scene, pace), next, hurried: false };
  }
  const command = scene?.commands.find(({ first, last }) => first <= step && step <= last);
  if (pace.keyed && keyStepsAt(run, step).length > 0) {
    const reading = Math.max(
      stepMs,
      ((pace.words ?? USUAL_WORDS) * MS_PER_CAPTION_WORD) / pace.speed,
    );
    return { waitMs: command?.hurried ? GLANCE_MS / pace.speed : reading, next, hurried: false };
  }
  const stretch = command && hurriedPart(command, pace.abridged);
  if (!stretch || step < stretch.first || step > stretch.last) {
    return { waitMs: stepMs, next, hurried: false };
  }
  const length = stretch.last - stretch.first + 1;
  const stride = pace.calm ? length : Math.ceil(length / TICKS_TO_A_STRETCH);
  return {
    waitMs: Math.min(pace.calm ? stepMs / 3 : HURRIED_TICK_MS, stepMs),
    next: step === stretch.last ? next : Math.min(step + stride, stretch.last),
    hurried: true,
  };
}

export function beatOf({ run, step, frame, speed, abridged, keyed }: SessionState): Beat | null {
  const words = wordsIn(frame?.events.at(-1)?.caption ?? "");
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return run && beatAt(run, step, { speed, abridged, keyed, words, calm });
}

/** Steps are passing too quickly to follow. */
export const isHurrying = (state: SessionState): boolean =>
  state.playing && beatOf(state)?.hurried === true;

/** How long the step on screen has for its motion: no time, if another is already wanted. */
export const stepMsOf = (state: SessionState): number =>
  isHurrying(state) || state.frame?.step !== state.step
    ? 0
    : stepMsAt(state.playing ? state.speed : NORMAL_SPEED);
