// The run that questions are checked against.
import type { Session } from "../../../session/session.ts";
import { isOutdated, type Run, type SessionState } from "../../../session/state.ts";
import type { MetricsAt } from "./questions.ts";

export const finishedRun = (state: SessionState): Run | null =>
  state.run?.progress.state === "finished" && !isOutdated(state) ? state.run : null;

export const metricsIn =
  ({ connection }: Session): MetricsAt =>
  async (step) =>
    (await connection.call((core) => core.runner.frame(step, null))).metrics;
