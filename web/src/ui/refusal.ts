import { describeProblem, InputError } from "../client/problem.ts";
import { complaints, dismiss, notify } from "./notices.ts";
import { inBackground } from "../worker/connection.ts";

const MOST_TOLD = 3;

/** Shows the place, cause and fix of refused input. Any other error is thrown on. */
export function tellRefusal(title: string, error: unknown, name?: string): void {
  if (!(error instanceof InputError)) throw error;
  const lines = error.problems.slice(0, MOST_TOLD).map((problem) => {
    const { place, cause, fix } = describeProblem(problem, { name });
    return `${place && problem.site.in !== "link" ? `${place}: ` : ""}${cause} ${fix}`;
  });
  notify({ tone: "error", title, detail: lines.join("\n") });
}

/** Runs what a button started, and tells the user if it is refused. Success ends earlier errors. */
export function attempt(failure: string, action: Promise<unknown>, name?: string): void {
  const earlier = complaints().filter(({ tone }) => tone === "error");
  const mended = (): void => earlier.forEach(dismiss);
  inBackground(action.then(mended, (error: unknown) => tellRefusal(failure, error, name)));
}
