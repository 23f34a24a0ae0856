import { Split } from "lucide-react";
import type { ReactElement } from "react";
import { useStore } from "zustand";
import type { Outcome } from "../../client/protocol/index.ts";
import { OUTCOMES } from "../../player/outcomes.ts";
import { isExpectation } from "../../session/lines.ts";
import type { SessionState } from "../../session/state.ts";
import { Button } from "../../ui/Button.tsx";
import { judgedLines, outcomesAt, partingLine } from "./alignment.ts";
import { VariantHeads } from "./Differences.tsx";
import { liveRun } from "./lockstep.ts";
import { type DeskProps, useEachVariant } from "./variants.ts";
import { VerdictMark } from "../../matrix/VerdictMark.tsx";

const lineAt = ({ run, step }: SessionState): number =>
  run?.overview.lines.findLast((start) => start.step <= step)?.line ?? 0;

/** Where the outcomes first part, as a button that goes there. */
export function Parting({ desk }: DeskProps): ReactElement | null {
  const runs = useEachVariant(desk, liveRun);
  const finished = useStore(desk.lockstep.store, ({ run }) => run?.progress.state === "finished");
  const line = partingLine(runs);
  if (line !== undefined) {
    return (
      <Button icon={Split} title="Go there" onClick={() => desk.lockstep.goToEndOf(line)}>
        Outcomes part at line {line}
      </Button>
    );
  }
  const whole = runs.filter((run) => run?.progress.state === "finished");
  if (!finished || whole.length < 2 || judgedLines(whole).length === 0) return null;
  return (
    <span className="muted">
      {whole.length < runs.length ? "Those that ran agree" : "The outcomes agree"}
    </span>
  );
}

export function CurrentLine({ desk, comparison }: DeskProps): ReactElement {
  const line = useStore(desk.lockstep.store, lineAt);
  return (
    <p className="current-line">
      <span>{line > 0 ? `Line ${line}` : "At boot"}</span>
      <code>{comparison.scenario.script.split("\n")[line - 1]}</code>
    </p>
  );
}

const DIRECTIONS = ["hurry", "show", "variant"];

/** The script, with each variant's outcome beside its lines. */
export function Outcomes(props: DeskProps): ReactElement {
  const { desk, comparison } = props;
  const runs = useEachVariant(desk, liveRun);
  const current = useStore(desk.lockstep.store, lineAt);
  const parting = partingLine(runs);
  const script = comparison.scenario.script.split("\n");
  const lines = (runs.find((run) => run !== null)?.lines ?? [])
    .filter((parsed) => !isExpectation(parsed) && !DIRECTIONS.includes(parsed.command))
    .map(({ line }) => ({ text: script[line - 1], line }));
  return (
    <table className="compare-table" aria-label="Outcomes">
      <VariantHeads {...props} corner="Script" />
      <tbody>
        {lines.map(({ text, line }) => (
          <tr
            key={line}
            aria-current={line === current || undefined}
            data-parting={line === parting || undefined}
          >
            <th scope="row">
              <button
                type="button"
                className="script-row"
                title={text}
                onClick={() => desk.lockstep.goToEndOf(line)}
              >
                <span>{line}</span>
                <code>{text}</code>
                {line === parting && <Split role="img" aria-label="The outcomes part here" />}
              </button>
            </th>
            {runs.map((run, index) => (
              <td key={index}>
                {outcomesAt(run, line)?.map((outcome) => (
                  <OutcomeMark key={outcome} outcome={outcome} />
                )) ?? <span className="muted">not run</span>}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function OutcomeMark({ outcome }: { outcome: Outcome }): ReactElement {
  const { headline, tone } = OUTCOMES[outcome];
  return (
    <span title={headline}>
      <VerdictMark tone={tone} word={outcome} />{" "}
    </span>
  );
}
