import { CircleDashed, Play, Shield, ShieldX, Wrench } from "lucide-react";
import type { ReactElement } from "react";
import { countedMoves, GOALS } from "../../client/finder.ts";
import { formatLink, LESSONS } from "../../client/link.ts";
import type { Goal, GoalReport, Scenario } from "../../client/protocol/index.ts";
import { Button } from "../../ui/Button.tsx";
import { attempt } from "../../ui/refusal.ts";
import type { Connection } from "../../worker/connection.ts";

interface GoalRowProps {
  connection: Connection;
  scenario: Scenario;
  goal: Goal;
  report: GoalReport | undefined;
  onOpenPart: (part: string) => void;
}

function verdictOf(report: GoalReport | undefined): string {
  if (!report) return "Not tried yet";
  if (!report.found)
    return report.promised ? "Unbroken so far" : "Unbroken so far, but not promised";
  const moves = report.story?.moves.length ?? 0;
  const how = moves === 0 ? "by the first write" : `in ${countedMoves(moves)}`;
  return `Broken ${how}${report.promised ? ", against its promise" : ""}`;
}

export function GoalRow({
  connection,
  scenario,
  goal,
  report,
  onOpenPart,
}: GoalRowProps): ReactElement {
  const { title, meaning } = GOALS[goal];
  const [story, culprit] = [report?.story, report?.story?.culprit];
  const Icon = story ? ShieldX : report ? Shield : CircleDashed;
  const watch = async (script: string): Promise<void> => {
    const lesson = { ...scenario, title: `${title}: the attack on your design`, script };
    const packed = await connection.call((core) => core.packScenario(lesson));
    location.assign(formatLink({ page: LESSONS, packed, params: { from: "lab" } }));
  };
  return (
    <li aria-label={title} data-state={story ? "broken" : report?.promised ? "unbroken" : "open"}>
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
              Let through by: {culprit.part}
            </Button>
          )}
        </div>
      )}
    </li>
  );
}
