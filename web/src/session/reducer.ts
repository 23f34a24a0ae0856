// Every change that loading a scenario and fetching its frames make to a session, as a pure function.
import { anchorOf, type Position } from "../client/position.ts";
import type { Catalog, Frame, Place, Scenario } from "../client/protocol/index.ts";
import { lastStep, type Review, type Run, type SessionState } from "./state.ts";

export interface LoadOptions {
  /** By default, the same point of the same script line as now. */
  at?: Position;
  /** By default the selection stays. */
  selection?: Place | null;
  /** By default playback carries on as it is. */
  play?: boolean;
}

export type Loaded = Pick<Run, "scenario" | "lines">;

/** What no view needs to know. */
export interface Control {
  /** The newest scenario. */
  wanted: Scenario | null;
  /** Where to go in it. This waits while the scenario is refused. */
  pending: LoadOptions;
  /** A position that the first pass has yet to reach. */
  goal: Position | null;
  /** The scenario that the worker holds. Answers about any other are dropped. */
  loaded: Loaded | null;
  switching: boolean;
  drawing: boolean;
  /** Numbers the first passes. Only the latest goes on. */
  pass: number;
  /** The worker has died once since the user last acted. */
  restarted: boolean;
}

export const INITIAL_CONTROL: Control = {
  wanted: null,
  pending: {},
  goal: null,
  loaded: null,
  switching: false,
  drawing: false,
  pass: 0,
  restarted: false,
};

export type Action =
  | { type: "load"; scenario: Scenario; options: LoadOptions }
  | { type: "show"; step: number }
  | { type: "look"; at: Partial<Pick<SessionState, "selection" | "keyed">> }
  | { type: "cancel" | "retry" | "close" }
  /** No scenario is on its way any more. */
  | { type: "settled" }
  | { type: "switching" | "drawing"; isOn: boolean }
  | { type: "connected"; catalog: Catalog }
  | { type: "reviewed"; review: Review; awaitsTrace: boolean }
  /** The worker holds this, with no change of position. */
  | { type: "holds"; loaded: Loaded | null }
  | { type: "started"; loaded: Loaded }
  | { type: "pass" }
  /** More of the run on screen is known. */
  | { type: "advanced"; run: Run }
  /** `goal` is the one that `frame` was fetched for, and `isReached` says that it shows it. */
  | { type: "arrived"; run: Run; frame: Frame; goal: Position | null; isReached: boolean }
  | { type: "drawn"; frame: Frame }
  | { type: "died"; reason: string };

export interface Change {
  view?: Partial<SessionState>;
  control?: Partial<Control>;
}

export function reduce(view: SessionState, control: Control, action: Action): Change {
  switch (action.type) {
    case "load": {
      const pending = { ...control.pending, ...action.options };
      return { control: { wanted: action.scenario, pending, restarted: false } };
    }
    case "show": {
      const step = Math.max(0, Math.min(action.step, lastStep(view)));
      return { control: { goal: null }, view: { step, arriving: false } };
    }
    case "look":
      return { view: action.at };
    case "cancel":
      return {
        control: { pass: control.pass + 1, goal: null },
        view: { run: view.run && { ...view.run, cancelled: true }, arriving: false },
      };
    case "retry":
      return { control: { restarted: false } };
    case "close":
      return { control: { loaded: null }, view: { playing: false } };
    case "switching":
      if (action.isOn) return { control: { switching: true }, view: { loading: true } };
      return { control: { switching: false } };
    case "settled":
      // No run of a refused scenario will come, so the last good one takes the moves.
      return view.review?.problems.length ? { view: { loading: false } } : {};
    case "drawing":
      return { control: { drawing: action.isOn } };
    case "connected":
      return { view: { catalog: action.catalog, fault: null } };
    case "reviewed": {
      const { review, awaitsTrace } = action;
      return { view: { review, playing: view.playing && !awaitsTrace } };
    }
    case "holds":
      return { control: { loaded: action.loaded } };
    case "started":
      return started(view, control, action.loaded);
    case "pass":
      return { control: { pass: control.pass + 1 } };
    case "advanced":
      return { view: { run: action.run, loading: control.switching } };
    case "arrived":
      return arrived(view, control, action);
    case "drawn":
      return { view: { frame: action.frame } };
    case "died":
      // It is restarted once. A second death would only repeat, so that one is shown.
      return {
        control: { loaded: null, restarted: true },
        view: control.restarted
          ? { fault: action.reason, playing: false, loading: false }
          : { loading: true },
      };
  }
}

function started(view: SessionState, control: Control, loaded: Loaded): Change {
  const isNewest = loaded.scenario === control.wanted;
  const { at, selection = view.selection, play = view.playing } = isNewest ? control.pending : {};
  const goal = at ?? control.goal ?? anchorOf(view.step, view.run) ?? { step: 0 };
  return {
    control: { loaded, goal, pending: isNewest ? {} : control.pending },
    view: { selection, playing: play, arriving: true },
  };
}

/** A new run appears together with its first frame, so that the screen never mixes two runs. */
function arrived(
  view: SessionState,
  control: Control,
  { run, frame, goal: asked, isReached }: Extract<Action, { type: "arrived" }>,
): Change {
  const loading = control.switching;
  const hasMoved = asked !== control.goal;
  if (hasMoved && view.run?.scenario === run.scenario) return { view: { run, loading } };
  const goal = isReached && !hasMoved ? null : control.goal;
  return {
    control: { goal },
    view: { run, step: frame.step, frame, loading, arriving: goal !== null },
  };
}
