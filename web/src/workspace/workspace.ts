import { createStore, type StoreApi } from "zustand/vanilla";
import type { Scenario } from "../client/protocol/index.ts";
import type { ScenarioContent } from "../saved/entry.ts";
import type { Undo } from "../saved/undo.ts";
import { Hands } from "../session/hands.ts";
import { appendLines } from "../session/placement.ts";
import { type LoadOptions, Session } from "../session/session.ts";

/** A scenario under a name that lasts through its edits, for history entries and autosaves. */
export interface Work extends ScenarioContent {
  id: string;
}

export interface WorkspaceState extends Undo<Work> {
  work: Work | null;
}

const UNDO_DEPTH = 200;
/** Keystrokes closer together than this are undone as one. */
const TYPING_BURST_MS = 1_000;

export const FROM_THE_START: LoadOptions = { at: { step: 0 }, selection: null, play: false };

/** True when two scenarios differ at most in their titles. */
export function runsAlike(a: Scenario | undefined, b: Scenario | undefined): boolean {
  if (!a || !b) return false;
  return a.script === b.script && a.preset === b.preset && a.seed === b.seed && a.set === b.set;
}

/** The scenario being edited, with its undo history and the session that runs it. */
export class Workspace {
  readonly session = new Session({ keyed: true });
  readonly store: StoreApi<WorkspaceState> = createStore<WorkspaceState>(() => ({
    work: null,
    past: [],
    future: [],
  }));

  readonly hands = new Hands(this.session, (script, options) => this.edit({ script }, options));

  #burst = { field: "", endsAt: 0 };

  get work(): Work | null {
    return this.store.getState().work;
  }

  /** Puts another scenario on the bench. Undo brings the present one back. */
  open(scenario: Scenario, options: LoadOptions, id: string, text?: string): void {
    this.#record({ id, scenario, text });
    this.#run(options);
  }

  edit(change: Partial<Scenario>, options: LoadOptions = {}): void {
    const { work } = this;
    if (!work) return;
    this.#record({ ...work, scenario: { ...work.scenario, ...change } });
    this.#run(options);
  }

  type(field: "script" | "title", text: string): void {
    const { work } = this;
    if (!work) return;
    const typed = { ...work, scenario: { ...work.scenario, [field]: text } };
    const now = performance.now();
    if (field === this.#burst.field && now < this.#burst.endsAt)
      this.store.setState({ work: typed });
    else this.#record(typed);
    this.#burst = { field, endsAt: now + TYPING_BURST_MS };
    if (field === "script") this.session.loadTyped(typed.scenario);
  }

  /** A null value hands the setting back to the preset. */
  changeSettings(values: Record<string, string | null>): void {
    const merged = Object.entries({ ...this.work?.scenario.set, ...values });
    const kept = merged.filter((entry): entry is [string, string] => entry[1] !== null);
    this.edit({ set: Object.fromEntries(kept) });
  }

  /** Adds lines at the end of the script, and plays from the first of them. */
  append(lines: string): void {
    const { script, at } = appendLines(this.work?.scenario.script ?? "", lines);
    this.edit({ script }, { at, play: true });
  }

  /** Makes lines happen at the step on screen. While the script is refused, there is no such step. */
  act(lines: string): void {
    if (this.session.state.review?.problems.length) this.append(lines);
    else this.hands.act(lines);
  }

  undo(): void {
    const { work, past, future } = this.store.getState();
    const previous = past.at(-1);
    if (!work || !previous) return;
    this.#travel({ work: previous, past: past.slice(0, -1), future: [work, ...future] });
  }

  redo(): void {
    const { work, past, future } = this.store.getState();
    const [next, ...later] = future;
    if (work && next) this.#travel({ work: next, past: [...past, work], future: later });
  }

  #travel(state: WorkspaceState): void {
    const sameWork = state.work?.id === this.work?.id;
    this.#burst.endsAt = 0;
    this.store.setState(state);
    this.#run(sameWork ? { play: false } : FROM_THE_START);
  }

  #record(work: Work): void {
    const { work: before, past } = this.store.getState();
    this.#burst.endsAt = 0;
    this.store.setState({
      work,
      past: before ? [...past, before].slice(-UNDO_DEPTH) : [],
      future: [],
    });
  }

  #run(options: LoadOptions): void {
    if (this.work) this.session.load(this.work.scenario, options);
  }
}
