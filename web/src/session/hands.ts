// What the user does by clicking: it happens at the step on screen, and its result is shown.
import { stepAt } from "../client/position.ts";
import type { Frame } from "../client/protocol/index.ts";
import { notify } from "../ui/notices.ts";
import { followHint, type Placed, placeLines } from "./placement.ts";
import type { LoadOptions, Session } from "./session.ts";
import { isOutdated, type Run } from "./state.ts";

/** Runs a changed script in the session. */
export type Rewrite = (script: string, options: LoadOptions) => void;

const lastOfLines = ({ progress }: Run): number =>
  progress.steps - (progress.state === "finished" ? 1 : 0);

export class Hands {
  readonly #session: Session;
  readonly #rewrite: Rewrite;
  readonly #keep: (script: string) => string;
  /** The last flip, and the script that it left. */
  #flip: { lines: string; script: string } | null = null;

  /** `keep` gives the part of the script that is to stay. */
  constructor(session: Session, rewrite: Rewrite, keep = (script: string) => script) {
    this.#keep = keep;
    this.#session = session;
    this.#rewrite = rewrite;
  }

  /** Calls back with the step's own frame, which the one on screen may trail. */
  atTheStep(change: (run: Run, frame: Frame) => void): void {
    const session = this.#session;
    session.inTurn(async () => {
      const { run, step, keyed } = session.state;
      if (!run || isOutdated(session.state)) return;
      const frame = await session.connection.call((core) => core.runner.frame(step, null, keyed));
      if (session.state.loading || session.state.typed) return;
      return () => change(run, frame);
    });
  }

  act(lines: string): void {
    this.atTheStep((run, frame) => {
      const script = this.#keep(run.scenario.script);
      if (this.#flip?.lines === lines && this.#flip.script === script) {
        const detail = "The same flip again would put the bit back. Pick another byte, or undo.";
        return notify({ tone: "remark", title: "You have just flipped that bit.", detail });
      }
      const extent = { starts: run.overview.lines, parsed: run.lines, end: lastOfLines(run) };
      const placed = placeLines(script, frame, extent, lines);
      this.#flip = lines.startsWith("tamper ") ? { lines, script: placed.script } : null;
      if (/^(tamper|splice|replay) /.test(lines)) this.#followAttack(placed);
      else this.#showThrough(placed);
    });
  }

  /** Does what the hint on screen offers. */
  takeHint(): void {
    this.atTheStep(({ scenario }, { hint, events }) => {
      const line = events.at(-1)?.line;
      if (hint && line) this.#showThrough(followHint(this.#keep(scenario.script), line, hint));
    });
  }

  /** Goes straight to the end of lines that have key steps to look back on, and plays longer ones. */
  #showThrough({ script, at, last }: Placed): void {
    this.#rewrite(script, { at, play: false });
    const session = this.#session;
    session.inTurn(() => {
      const { run } = session.state;
      const end = (run && stepAt({ line: last, offset: "end" }, run)) ?? Infinity;
      if (run?.overview.keySteps.some(({ step }) => step === end)) session.seek(end);
      else session.playTo(end);
    });
  }

  /** Goes on to the next result, unless there is none or a cache stands in the way: the hint then says so. */
  #followAttack({ script, at, first, isMet }: Placed): void {
    this.#rewrite(script, { at: at.line === first ? { ...at, offset: "end" } : at, play: false });
    if (isMet) return;
    this.#session.seekFrom(({ run, frame, step }) => {
      const result = run?.report.results.find((one) => one.step > step);
      return result && !frame?.hint?.before ? result.step : step;
    });
  }
}
