import { useEffect, useRef, useState } from "react";
import { useSession } from "../session/context.ts";
import { FAST_TICK_MS } from "../session/pace.ts";

interface Scrub {
  /** Where the thumb is, while that is ahead of the session. */
  ahead: number | null;
  move: (step: number) => void;
  release: () => void;
}

/** The thumb follows the hand at once, and the stage follows the thumb a few times a second. */
export function useScrub(): Scrub {
  const session = useSession();
  const [ahead, setAhead] = useState<number | null>(null);
  const held = useRef<{ step: number | null; timer?: ReturnType<typeof setTimeout> }>({
    step: null,
  });
  useEffect(() => () => clearTimeout(held.current.timer), []);
  const release = (): void => {
    const { step, timer } = held.current;
    clearTimeout(timer);
    held.current =
      step === null ? { step } : { step: null, timer: setTimeout(release, FAST_TICK_MS) };
    if (step !== null) session.seek(step);
    setAhead(null);
  };
  const move = (step: number): void => {
    held.current.step = step;
    if (held.current.timer === undefined) release();
    else setAhead(step);
  };
  return { ahead, move, release };
}
