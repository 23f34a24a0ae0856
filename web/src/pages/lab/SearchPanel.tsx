import { Hammer, Square } from "lucide-react";
import type { ReactElement } from "react";
import { extentOf, GOALS, isGoal } from "../../client/finder.ts";
import type { Scenario, SearchReport } from "../../client/protocol/index.ts";
import { useSessionState } from "../../session/context.ts";
import { Button } from "../../ui/Button.tsx";
import { formatNumber } from "../../ui/format.ts";
import type { Connection } from "../../worker/connection.ts";
import { GoalRow } from "./GoalRow.tsx";
import { Problems } from "../../ui/Problems.tsx";
import type { Searching } from "./useSearch.ts";

interface SearchPanelProps {
  connection: Connection;
  scenario: Scenario;
  search: Searching;
  isRefused: boolean;
  /** The design has changed since the last search. */
  isOutdated: boolean;
  isHostile: boolean;
  onHostile: (isHostile: boolean) => void;
  onBegin: () => void;
  onOpenPart: (part: string) => void;
}

function summaryOf({ report, isRunning }: Searching, isOutdated: boolean): string {
  if (isRunning) return "Searching…";
  if (isOutdated) return "The design has changed. Break it again.";
  if (!report) return "It plays both the program and the attacker.";
  const broken = report.goals.filter(({ found }) => found).length;
  const ending = {
    running: "Stopped early",
    stopped: "Stopped at its memory bound",
    finished: "Done",
  }[report.state];
  return `${ending}: ${broken === 0 ? "no break found" : `broken in ${broken} of ${report.goals.length} ways`}.`;
}

function Covered({ covered }: SearchReport): ReactElement {
  return (
    <details className="lab-covered">
      <summary>“Unbroken” is no proof. What was tried?</summary>
      <ul>
        {covered.map((search, index) => (
          <li key={index}>
            {extentOf(search)}
            <span className="muted">
              {" "}
              Moves: {search.moves.join(", ")}. Targets: {search.targets.join(", ") || "none"}.
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function SearchPanel(props: SearchPanelProps): ReactElement {
  const { connection, scenario, search, isRefused, isOutdated, onBegin, onOpenPart } = props;
  const { report, isRunning, problems, cancel } = search;
  const skipsDisk = useSessionState(
    ({ review }) => review?.analysis.settings["storage.protection"]?.value === "none",
  );
  return (
    <section className="panel lab-search" aria-labelledby="lab-search">
      <h2 id="lab-search">The attack finder</h2>
      <div className="lab-run">
        <Button
          tone={isRunning ? "plain" : "attack"}
          icon={isRunning ? Square : Hammer}
          disabled={isRefused && !isRunning}
          onClick={isRunning ? cancel : onBegin}
        >
          {isRunning ? "Stop" : "Break it"}
        </Button>
        <p role="status" aria-label="Search">
          {isRefused ? "Fix the design first." : summaryOf(search, isOutdated)}
        </p>
        {report && <span className="lab-small">{formatNumber(report.states)} states</span>}
        {isRunning && <progress aria-label="Progress of the search" value={report?.done ?? 0} />}
      </div>
      <label className="lab-small lab-hostile">
        <input
          type="checkbox"
          checked={props.isHostile}
          onChange={({ target }) => props.onHostile(target.checked)}
        />
        Give the hypervisor every move, and side channels too
      </label>
      <Problems problems={problems} />
      <ul className="lab-goals" aria-label="Goals">
        {Object.keys(GOALS)
          .filter(isGoal)
          .map((goal) => (
            <GoalRow
              key={goal}
              {...{ connection, scenario, goal, onOpenPart }}
              isFinished={report?.state === "finished"}
              report={report?.goals.find((own) => own.goal === goal)}
            />
          ))}
      </ul>
      {skipsDisk && (
        <p className="lab-small">
          Only memory is attacked. Give Storage a protection, and the disk is attacked too.
        </p>
      )}
      {report?.goals.some(({ found }) => !found) && <Covered {...report} />}
    </section>
  );
}
