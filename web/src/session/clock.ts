const SHORTEST_TICK_MS = 30;

/** Counts out steps at a given pace; several to a tick when they come faster than the screen draws. */
export class Clock {
  #timer: ReturnType<typeof setInterval> | undefined;

  start(stepMs: number, onSteps: (steps: number) => void): void {
    this.stop();
    const tickMs = Math.max(stepMs, SHORTEST_TICK_MS);
    const steps = Math.round(tickMs / stepMs);
    this.#timer = setInterval(() => {
      onSteps(steps);
    }, tickMs);
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
