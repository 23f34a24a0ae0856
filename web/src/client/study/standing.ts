// What a claim's verdict is worth: whether it survives its free parameters, and whether it drifted.
import { inputError } from "../problem.ts";
import type { Claim } from "../protocol/index.ts";
import type { Verdict } from "./claims.ts";
import { isWithin, readPublished } from "./grade.ts";
import { formatLike } from "./quantity.ts";

/** The verdict with one free parameter at another value. */
export interface Trial extends Verdict {
  readonly parameter: string;
  readonly value: string;
}

export interface Judged extends Verdict {
  readonly claim: Claim;
  readonly range: readonly Trial[];
}

/** Only a claim that holds is `predicted` or `calibrated`. */
export type Standing = "predicted" | "calibrated" | "given" | "none";

/** A claim is counted under one of these. */
export type Category = Exclude<Standing, "none"> | Exclude<Verdict["status"], "holds" | "input">;

export function standingOf({ status, range, claim }: Judged): Standing {
  if (status === "input") return "given";
  if (status !== "holds") return "none";
  const survives = range.every((trial) => trial.status === "holds");
  return survives && !claim.calibrated ? "predicted" : "calibrated";
}

export function categoryOf(judged: Judged): Category {
  const { status, range, claim } = judged;
  if (status === "input") return "given";
  if (status !== "holds") return status;
  if (standingOf(judged) === "predicted") return "predicted";
  // One value at which it fails decides, whatever runs are still to come.
  const fails = range.some((trial) => trial.status !== "holds" && trial.status !== "pending");
  return fails || claim.calibrated ? "calibrated" : "pending";
}

/** What makes a verdict a fault of the paper's file or of Offchip, as opposed to an honest miss. */
export function faultOf(judged: Judged): string | null {
  const { status, ours, claim, range } = judged;
  const lacking = range.find((trial) => trial.status === "error");
  if (status === "error") return `it has no value: ${ours}`;
  if (lacking) return `it has no value with ${lacking.parameter} ${lacking.value}: ${lacking.ours}`;
  if (status === "holds" || status === "input") {
    return claim.cause ? "it does not miss, yet gives a cause" : driftOf(judged);
  }
  if (claim.given) return "it is given, and does not agree";
  if (claim.grade === "exact") return "it is exact, and misses";
  const verb = status === "misses" ? "misses" : "agrees only in direction";
  return claim.cause ? driftOf(judged) : `it ${verb}, and gives no cause`;
}

/** Throws `InputError` if the pins do not fit the claim, whether or not there are values. */
export function driftOf({ claim: { pinned, rising }, values, unit }: Judged): string | null {
  const wanted = rising?.values.length ?? 1;
  if (pinned.length > 0 && pinned.length !== wanted) {
    throw inputError(
      `\`pinned\` has ${pinned.length} of the ${wanted} values that this claim reads.`,
      "Give one value, or with `rising` a list in the same order.",
    );
  }
  const pins = pinned.map((text) => readPublished(text, unit));
  const pairs = pins.flatMap((pin, n) => (values[n] === undefined ? [] : { pin, ours: values[n] }));
  const stays = pairs.every(({ ours, pin: { value, rounding } }) =>
    isWithin(ours, { low: value - rounding, high: value + rounding }),
  );
  const found = pairs.map(({ ours, pin }) => formatLike(ours, pin)).join(", ");
  return stays ? null : `it is pinned to ${pinned.join(", ")}, and has drifted to ${found}`;
}

/** A line for each free parameter: what ours becomes at its other values. */
export function describeRange({ range, values, status }: Judged): string[] {
  const names = [...new Set(range.map(({ parameter }) => parameter))];
  const trialsOf = (name: string): Trial[] => range.filter(({ parameter }) => parameter === name);
  const moves = (name: string): boolean =>
    trialsOf(name).some((trial) => trial.values.join() !== values.join());
  const describe = (trial: Trial): string => {
    const change = trial.status === status ? "" : ` (${STATUS_WORDS[trial.status]})`;
    return `${trial.value} gives ${trial.ours || "…"}${change}`;
  };
  const idle = names.filter((name) => !moves(name));
  return [
    ...names.filter(moves).map((name) => `${name}: ${trialsOf(name).map(describe).join("; ")}`),
    ...(idle.length > 0 ? [`Unchanged by: ${idle.join(", ")}`] : []),
  ];
}

export const STATUS_WORDS: Record<Verdict["status"], string> = {
  holds: "holds",
  "same-direction": "same direction",
  misses: "misses",
  input: "given",
  error: "no value",
  pending: "waiting",
};
