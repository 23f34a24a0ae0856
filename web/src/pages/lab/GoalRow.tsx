import { CircleDashed, Play, Shield, ShieldX, Wrench } from "lucide-react";
import type { ReactElement } from "react";
import { countedMoves, GOALS } from "../../client/finder.ts";
import { formatLink, LESSONS } from "../../client/link.ts";
import type { Goal, GoalReport, Scenario } from "../../client/protocol/index.ts";
import { useSessionState } from "../../session/context.ts";
import { Button } from "../../ui/Button.tsx";
import { attempt } from "../../ui/refusal.ts";
import type { Connection } from "../../worker/connection.ts";

interface GoalRowProps {
  connection: Connection;
  scenario: Scenario;
  goal: Goal;
  report: GoalReport | undefined;
  /** The search has done all that it set out to. */
  isFinished: boolean;
  onOpenPart: (part: string) => void;
}

function verdictOf(report: GoalReport | undefined): string {
  if (!report) return "Not tried yet";
  if (!report.found)
    return report.promised
      ? "Unbroken so far"
      : "Unbroken so far, though not promised against every move";
  const moves = report.story?.moves.length ?? 0;
  const how = moves === 0 ? "by just watching" : `in ${countedMoves(moves)}`;
  const where = report.story?.disk ? " on the disk" : "";
  return `Broken${where} ${how}${report.promised ? ", against its promise" : ""}`;
}

export function GoalRow({
  connection,
  scenario,
  goal,
  report,
  isFinished,
  onOpenPart,
}: GoalRowProps): ReactElement {
  const { title, meaning } = GOALS[goal];
  const [story, culprit] = [report?.story, report?.story?.culprit];
  const Icon = story ? ShieldX : isFinished ? Shield : CircleDashed;
  const parts = useSessionState(({ review }) => review?.analysis.parts);
  const isBeyondReach =
    culprit?.summary === "None" && parts?.every(({ name }) => name !== culprit.part);
  const watch = async (script: string): Promise<void> => {
    const lesson = { ...scenario, title: `${title}: the attack on your design`, script };
    const packed = await connection.call((core) => core.packScenario(lesson));
    location.assign(formatLink({ page: LESSONS, packed, params: { from: "lab" } }));
  };
  return (
    <li
      aria-label={title}
      data-state={story ? "broken" : isFinished && report?.promised ? "unbroken" : "open"}
    >
      <Icon aria-hidden />
      <p>
        <b>{title}</b> <span className="muted">{meaning}</span>
      </p>
      <strong>{verdictOf(report)}</strong>
      {story && (
        <div className="lab-break">
          <ol className="lab-moves" aria-label="Moves">
            {story.moves.map(({ player, verb, object }, index) => (
              <li key={index} data-player={player} title={object}>
                {verb}
              </li>
            ))}
          </ol>
          <Button
            icon={Play}
            onClick={() => attempt("The lesson could not be opened.", watch(story.lesson))}
          >
            Watch the attack
          </Button>
          {culprit && (
            <Button
              tone="quiet"
              icon={Wrench}
              title={`It is now: ${culprit.summary}`}
              onClick={() => onOpenPart(culprit.part)}
            >
              {culprit.summary === "None" ? "Missing" : "Let through by"}: {culprit.part}
            </Button>
          )}
          {isBeyondReach && (
            <p className="lab-small">
              That part is built on counter mode, so choose that cipher first.
            </p>
          )}
        </div>
      )}
    </li>
  );
}
