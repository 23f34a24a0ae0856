import { OUTCOMES, type Tone } from "../../player/outcomes.ts";
import { currentLine, reached, type SessionState } from "../../session/state.ts";

export interface Verdict {
  line: number;
  text: string;
  tone: Tone | "warning";
}

/** What the run has to say about the script's lines, as of the step on screen. */
export interface Marks {
  /** The script that ran. A line that has been edited since gets no mark. */
  script: string;
  current: number;
  verdicts: Verdict[];
}

export function marksOf(state: SessionState): Marks {
  const { results, expectations, interrupted } = reached(state);
  return {
    script: state.run?.scenario.script ?? "",
    current: currentLine(state),
    verdicts: [
      ...results.map(({ line, outcome }) => ({
        line,
        text: outcome,
        tone: OUTCOMES[outcome].tone,
      })),
      ...interrupted.map(({ line }): Verdict => ({ line, text: "power cut", tone: "neutral" })),
      ...expectations.map(({ line, passed, skipped, found }): Verdict => {
        if (skipped) return { line, text: "skipped", tone: "warning" };
        return passed
          ? { line, text: "met", tone: "good" }
          : { line, text: `not met: ${found}`, tone: "bad" };
      }),
    ],
  };
}

export function sameMarks(a: Marks, b: Marks): boolean {
  return (
    a.script === b.script &&
    a.current === b.current &&
    a.verdicts.length === b.verdicts.length &&
    a.verdicts.every(({ text }, index) => text === b.verdicts[index]?.text)
  );
}
