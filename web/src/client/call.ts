import { InputError } from "./problem.ts";
import type { Problem } from "./protocol/index.ts";

/** The core throws a string only to refuse input. Anything else is a fault, and passes through. */
export function call<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (thrown) {
    throw typeof thrown === "string" ? new InputError(JSON.parse(thrown) as Problem[]) : thrown;
  }
}

export function reply<Result>(action: () => string): Result {
  return JSON.parse(call(action)) as Result;
}
