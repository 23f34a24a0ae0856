import { createStore, type StoreApi } from "zustand/vanilla";
import { type Position, stepAt } from "../../client/position.ts";
import type { Scenario } from "../../client/protocol/index.ts";
import { Session } from "../../session/session.ts";
import { isComputing, isOutdated, type Run, type SessionState } from "../../session/state.ts";
import { endOfLine, mergeRuns, translate } from "./alignment.ts";

/** A variant's run, unless it is left over from before the variant was refused. */
export const liveRun = (state: SessionState): Run | null => (isOutdated(state) ? null : state.run);

/**
 * Conducts one session for each variant. It runs nothing itself: its own `run` is their merged
 * timeline, so the player's controls work on it as they do on any session.
 */
export class Lockstep extends Session {
  readonly members: StoreApi<Session[]> = createStore<Session[]>(() => []);
  readonly #scenarios = new WeakMap<Session, string>();
  /** Where to go once every member has finished. */
  #goal: Position | null = null;

  constructor() {
    super();
    this.store.subscribe(({ step, run }, before) => {
      if (step !== before.step || run !== before.run) this.#conduct();
    });
  }

  /** Members that already run one of the scenarios keep their runs. */
  loadAll(scenarios: Scenario[], goal: Position | null = null): void {
    this.#goal = goal;
    if (goal !== null) this.store.setState({ step: 0, playing: false });
    const spare = [...this.members.getState()];
    const texts = scenarios.map((scenario) => JSON.stringify({ ...scenario, title: "" }));
    const kept = texts.map((text) => {
      const index = spare.findIndex((member) => this.#scenarios.get(member) === text);
      return index < 0 ? undefined : spare.splice(index, 1)[0];
    });
    const members = scenarios.map((scenario, index) => {
      const member = kept[index] ?? spare.shift() ?? this.#recruit();
      if (!kept[index]) member.load(scenario, { selection: null });
      this.#scenarios.set(member, texts[index] ?? "");
      return member;
    });
    for (const member of spare) member.close();
    this.members.setState(members, true);
    this.#merge();
  }

  /** Goes to where every variant has just finished a script line. */
  goToEndOf(line: number): void {
    this.seekFrom(({ run, step }) => (run ? endOfLine(run, line) : step));
  }

  override close(): void {
    for (const member of this.members.getState()) member.close();
    this.members.setState([], true);
    super.close();
  }

  protected override rest(step: number): void {
    this.#goal = null;
    super.rest(step);
  }

  protected override get behind(): boolean {
    return this.members
      .getState()
      .some(({ state }) => liveRun(state) && !state.fault && state.frame?.step !== state.step);
  }

  #recruit(): Session {
    const member = new Session();
    member.store.subscribe((state, before) => {
      const watched = ["run", "review", "loading", "arriving", "fault"] as const;
      if (watched.some((key) => state[key] !== before[key])) this.#merge();
    });
    return member;
  }

  #isSettled(member: Session): boolean {
    const { review, run, fault } = member.state;
    if (fault !== null) return true;
    if (JSON.stringify({ ...review?.scenario, title: "" }) !== this.#scenarios.get(member))
      return false;
    if (review?.problems.length) return true;
    return run?.scenario === review?.scenario && !isComputing(member.state);
  }

  #merge(): void {
    const members = this.members.getState();
    const runs = members.flatMap(({ state }) => liveRun(state) ?? []);
    const settled = members.every((member) => this.#isSettled(member));
    const loading = members.some(({ state }) => state.loading);
    const [first] = runs;
    if (!first) return this.store.setState({ run: null, step: 0, loading, arriving: !settled });
    const merged = mergeRuns(runs, settled);
    const alarms = runs.flatMap((run) =>
      run.overview.alarms.map((at) => translate(at, run, merged)),
    );
    const run: Run = {
      ...first,
      cancelled: false,
      progress: { ...first.progress, ...merged.progress },
      overview: {
        ...first.overview,
        ...merged.overview,
        alarms: alarms.sort((a, b) => a - b),
        samples: [],
      },
    };
    const { run: before, step: now } = this.state;
    const ended = now > 0 && before?.progress.state === "finished" && now >= before.progress.steps;
    if (ended) this.#goal ??= "end";
    const kept = before ? translate(now, before, run) : 0;
    const goal = this.#goal && (stepAt(this.#goal, run) ?? Infinity);
    const step = Math.min(goal ?? kept, run.progress.steps);
    if (settled || goal === 0) this.#goal = null;
    this.store.setState({ run, step, loading, arriving: this.#goal !== null });
  }

  #conduct(): void {
    const { run, step } = this.state;
    for (const member of this.members.getState()) {
      const own = liveRun(member.state);
      // A member that is on its way to its old place calls back when it gets there.
      if (!run || !own || member.state.loading || member.state.arriving) continue;
      const target = translate(step, run, own);
      if (target !== member.state.step) member.seek(target);
    }
  }
}
