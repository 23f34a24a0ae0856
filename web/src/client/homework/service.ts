// The homework functions that need the core, bound to one, for a worker to offer.
import type { Core } from "../core.ts";
import { checkAssignment, readAssignment } from "./check.ts";
import { handInLink, readHandIn } from "./handin.ts";
import { checkAnswer, judge } from "./judge.ts";
import { markLink, ownerOf } from "./mark.ts";
import { refit } from "./refit.ts";

const FUNCTIONS = {
  readAssignment,
  checkAssignment,
  judge,
  checkAnswer,
  refit,
  handInLink,
  readHandIn,
  ownerOf,
  markLink,
};

type Bound<F> = F extends (core: Core, ...rest: infer Rest) => infer Result
  ? (...rest: Rest) => Result
  : never;

export type HomeworkService = { [Name in keyof typeof FUNCTIONS]: Bound<(typeof FUNCTIONS)[Name]> };

export function homeworkService(core: Core): HomeworkService {
  const bound = Object.entries(FUNCTIONS).map(([name, action]) => [
    name,
    (action as (core: Core) => unknown).bind(null, core),
  ]);
  return Object.fromEntries(bound) as HomeworkService;
}
