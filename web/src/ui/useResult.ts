import { useEffect, useState } from "react";
import { InputError, inputError } from "../client/problem.ts";
import type { Problem } from "../client/protocol/index.ts";

export interface Result<Value> {
  readonly value?: Value;
  readonly problems?: Problem[];
  /** True until the latest `compute` has answered. Meanwhile the earlier answer stays. */
  readonly pending: boolean;
}

export function problemsIn(error: unknown): Problem[] {
  if (error instanceof InputError) return error.problems;
  return inputError("The simulator stopped.", "Reload the page: your work is kept.").problems;
}

/** Calls `compute` whenever it changes, once it has stayed the same for `delayMs`. */
export function useResult<Value>(
  compute: (signal: AbortSignal) => Promise<Value>,
  delayMs = 0,
): Result<Value> {
  const [last, setLast] = useState<Omit<Result<Value>, "pending"> & { of?: unknown }>({});
  useEffect(() => {
    const current = new AbortController();
    const timer = setTimeout(() => {
      void compute(current.signal)
        .then(
          (value) => ({ value }),
          (error: unknown) => ({ problems: problemsIn(error) }),
        )
        .then((result) => current.signal.aborted || setLast({ ...result, of: compute }));
    }, delayMs);
    return () => {
      current.abort();
      clearTimeout(timer);
    };
  }, [compute, delayMs]);
  return { value: last.value, problems: last.problems, pending: last.of !== compute };
}
