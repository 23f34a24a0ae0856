const PROGRESS_EVERY_MS = 500;

/** One line on standard error that rewrites itself. It is silent in a pipe, and for quick work. */
export class ProgressLine {
  #due = performance.now() + PROGRESS_EVERY_MS;
  #shown = false;

  show(doing: string, done: number): void {
    if (!process.stderr.isTTY || performance.now() < this.#due) return;
    this.#due = performance.now() + PROGRESS_EVERY_MS;
    this.#shown = true;
    const share = Number.isFinite(done) ? `: ${Math.floor(done * 100)}%` : "";
    process.stderr.write(`\r\x1b[K${doing}${share} (Ctrl+C cancels)`);
  }

  clear(): void {
    if (this.#shown) process.stderr.write("\r\x1b[K");
    this.#shown = false;
  }
}
