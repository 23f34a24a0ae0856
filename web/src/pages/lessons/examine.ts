// Runs that nobody watches, for the answers under each variant and for a lesson's length.
import type { Problem, Scenario } from "../../client/protocol/index.ts";
import { beatAt, MS_PER_WORD, wordsIn } from "../../session/pace.ts";
import { scenesOf, type Variant } from "../../session/scenes.ts";
import type { Session } from "../../session/session.ts";
import { NORMAL_SPEED } from "../../session/speed.ts";
import { problemsOf, type Run } from "../../session/state.ts";
import { type Answer, answersOf, type MetricsAt } from "./answers.ts";

const THINKING_MS = 20_000;
const LOOKING_MS = 3_000;

export function withVariant(scenario: Scenario, variant: Variant | undefined): Scenario {
  return variant ? { ...scenario, set: { ...scenario.set, ...variant.set } } : scenario;
}

/** The whole run, or why there is none. It never settles if the session is closed first. */
export function runThrough(session: Session, scenario: Scenario): Promise<Run | Problem> {
  return new Promise((resolve) => {
    const stop = session.store.subscribe((state) => {
      const { run, review } = state;
      if (review?.scenario !== scenario) return;
      const isOwn = run?.scenario === scenario;
      const problem = isOwn ? problemsOf(state)[0] : review.problems[0];
      const ending = problem ?? (isOwn && run.progress.state !== "running" ? run : null);
      if (!ending) return;
      stop();
      resolve(ending);
    });
    session.load(scenario, { at: { step: 0 } });
  });
}

/** The answers of the run that the session holds. */
export function answersIn({ connection, state }: Session, run: Run): Promise<Answer[]> {
  const metricsAt: MetricsAt = async (step) =>
    (await connection.call((core) => core.runner.frame(step, null))).metrics;
  const isGuarded = state.review?.analysis.promises.includes("page-integrity");
  return answersOf(run, state.catalog?.metrics ?? [], metricsAt, isGuarded);
}

/** The time to read, answer and watch every scene, without skipping. */
export function minutesOf(run: Run): number {
  const pace = { speed: NORMAL_SPEED, abridged: true, keyed: true, calm: false };
  let ms = 0;
  for (const { spoken, first, last } of scenesOf(run)) {
    ms += LOOKING_MS + wordsIn(spoken?.text ?? "") * MS_PER_WORD;
    if (spoken?.kind === "ask") ms += THINKING_MS;
    for (let step = first; step < last;) {
      const beat = beatAt(run, step, pace);
      ms += beat.waitMs;
      step = beat.next;
    }
  }
  return Math.max(1, Math.round(ms / 60_000));
}
