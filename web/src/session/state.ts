import { type Anchor, anchorOf } from "../client/position.ts";
import type {
  Analysis,
  Catalog,
  CommandResult,
  Expectation,
  Frame,
  Interruption,
  ParsedLine,
  Place,
  Problem,
  Scenario,
} from "../client/protocol/index.ts";
import type { RunStatus } from "../worker/runner.ts";
import { NORMAL_SPEED } from "./speed.ts";

export interface Run extends RunStatus {
  scenario: Scenario;
  lines: ParsedLine[];
  /** The user stopped the first pass. The steps that it reached can still be shown. */
  cancelled: boolean;
}

/** The verdict on the scenario that was loaded last, whether or not it could run. */
export interface Review {
  scenario: Scenario;
  analysis: Analysis;
  /** The analysis's problems, or the core's refusal to load. */
  problems: Problem[];
}

export interface SessionState {
  catalog: Catalog | null;
  review: Review | null;
  /** The last run that could start. It outlives a scenario that cannot. */
  run: Run | null;
  /** What is on screen. It may trail `step` for a moment. */
  frame: Frame | null;
  step: number;
  /** A scenario is on its way, and `run` and `frame` still belong to the one before it. */
  loading: boolean;
  /** A scenario that is still being typed, and has yet to be loaded. */
  typed: Scenario | null;
  /** The first pass has yet to reach the position that `load` asked for. */
  arriving: boolean;
  selection: Place | null;
  playing: boolean;
  /** A multiple of the reading pace. */
  speed: number;
  /** Playback keeps to what a lesson shows: see `Pace`. */
  abridged: boolean;
  /** Stepping and playback go by key steps, and leave out the bookkeeping. */
  keyed: boolean;
  /** Why the worker died, once restarting it has not helped. */
  fault: string | null;
}

export const INITIAL_STATE: SessionState = {
  catalog: null,
  review: null,
  run: null,
  frame: null,
  step: 0,
  loading: true,
  typed: null,
  arriving: false,
  selection: null,
  playing: false,
  speed: NORMAL_SPEED,
  abridged: false,
  keyed: false,
  fault: null,
};

export const lastStep = (state: SessionState): number => state.run?.progress.steps ?? 0;

export const isComputing = ({ run, fault }: SessionState): boolean =>
  run?.progress.state === "running" && !run.cancelled && fault === null;

export const isAtEnd = (state: SessionState): boolean =>
  state.step >= lastStep(state) && !isComputing(state);

export const awaitsScenario = ({ loading, typed }: SessionState): boolean =>
  loading || typed !== null;

/** The run on screen belongs to an earlier scenario, as the present one is refused. */
export const isOutdated = ({ run, review }: SessionState): boolean =>
  run !== null && review !== null && review.problems.length > 0;

/** The script line of the step on screen, or 0 before the first and after the last. */
export const currentLine = ({ frame }: SessionState): number => frame?.events.at(-1)?.line ?? 0;

/** What a link remembers of the step on screen. */
export const anchorOnScreen = ({ step, run }: SessionState): Anchor | undefined =>
  anchorOf(step, run);

/** All that is wrong with the scenario, including a command that was refused as it ran. */
export function problemsOf({ review, run }: SessionState): Problem[] {
  if (review?.problems.length) return review.problems;
  return run?.progress.problem ? [run.progress.problem] : [];
}

/** The outcomes, expectations and interruptions that are known by the step on screen. */
export function reached({ run, frame }: SessionState): {
  results: CommandResult[];
  expectations: Expectation[];
  interrupted: Interruption[];
} {
  const known = ({ step }: { step: number }): boolean => step <= (frame?.step ?? 0);
  return {
    results: run?.report.results.filter(known) ?? [],
    expectations: run?.report.expectations.filter(known) ?? [],
    interrupted: run?.report.interrupted.filter(known) ?? [],
  };
}
