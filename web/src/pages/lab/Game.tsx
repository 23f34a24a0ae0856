import { ArrowLeft, Lightbulb, RotateCcw, Undo2 } from "lucide-react";
import { type ReactElement, useCallback, useEffect, useMemo, useState } from "react";
import { countedMoves, isGoal } from "../../client/finder.ts";
import type { Goal, MoveOffer, Scenario } from "../../client/protocol/index.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { playerShortcuts } from "../../player/keys.ts";
import { Player } from "../../player/Player.tsx";
import { SessionStage } from "../../player/SessionStage.tsx";
import { SessionContext } from "../../session/context.ts";
import { Session } from "../../session/session.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { attempt } from "../../ui/refusal.ts";
import { ShareButton } from "../../ui/ShareButton.tsx";
import { useShortcuts } from "../../ui/shortcuts.ts";
import { useResult } from "../../ui/useResult.ts";
import type { Connection } from "../../worker/connection.ts";
import { addressOf, keepAddress, type Play } from "./address.ts";
import { Offers } from "./Offers.tsx";
import { Problems } from "../../ui/Problems.tsx";
import { type Searching, type SearchRequest, useSearch } from "./useSearch.ts";
import "../../workspace/workspace.css";

const AIMS: Record<Goal, string> = {
  corrupt: "Make it read a false balance",
  stale: "Make it read an old balance",
  leak: "Read the balance off chip",
  "pad-reuse": "Make it use a pad twice",
  "false-alarm": "Raise an alarm with no attack",
  "lost-write": "Lose a flushed write with no attack",
};

const said = ({ verb, object }: MoveOffer): string => `${verb} ${object}`.trim();

/** What a search from some position has to say: the way on, or that it knows none. */
function outcomeOf({
  report,
  isRunning,
}: Searching): { moves: MoveOffer[] } | { depth: number } | null {
  const [goal] = report?.goals ?? [];
  return isRunning || !goal ? null : (goal.story ?? { depth: goal.depth });
}

function parOf(search: Searching): string {
  const par = outcomeOf(search);
  if (!par) return "Working out par…";
  if ("moves" in par) return `Par is ${countedMoves(par.moves.length)}.`;
  return `There is no par: the finder found no way in up to ${countedMoves(par.depth)}.`;
}

function hintOf(search: Searching): string {
  const hint = outcomeOf(search);
  if (!hint) return search.isRunning ? "Looking for a way…" : "";
  if (!("moves" in hint)) return `No way from here takes ${countedMoves(hint.depth)} or fewer.`;
  const [next] = hint.moves;
  return next
    ? `Hint: ${said(next)}. You are ${countedMoves(hint.moves.length)} from the goal.`
    : "";
}

interface GameProps {
  connection: Connection;
  scenario: Scenario;
  first: Play;
}

/** The finder's moves, made by hand against a design. */
export default function Game({ connection, scenario, first }: GameProps): ReactElement {
  const [session] = useState(() => new Session({ keyed: true }));
  useEffect(() => () => session.close(), [session]);
  const [play, setPlay] = useState(first);
  const { goal, moves } = play;
  const visit = useMemo(() => ({ scenario, isSearched: false, play }), [scenario, play]);
  useEffect(() => keepAddress(connection, visit), [connection, visit]);
  const {
    value: game,
    problems = [],
    pending,
  } = useResult(
    useCallback(
      () => connection.call((core) => core.game(scenario, moves)),
      [connection, scenario, moves],
    ),
  );
  useEffect(() => {
    if (!game) return;
    const isBegun = game.played.length > 0;
    session.load(
      { ...scenario, script: game.script },
      isBegun
        ? { at: { line: game.line, offset: 0 }, play: true }
        : { at: { line: game.line, offset: "end" }, play: false },
    );
  }, [session, scenario, game]);

  const par = useSearch(
    useMemo(() => ({ scenario, options: { goals: [goal], game: [] } }), [scenario, goal]),
  );
  const [asked, setAsked] = useState<{ play: Play; request: SearchRequest } | null>(null);
  const hint = useSearch(asked?.play === play ? asked.request : null);
  const [showTimeline, setShowTimeline] = useState(false);
  useShortcuts(useMemo(() => Object.values(playerShortcuts(session)).flat(), [session]));

  const isWon = !pending && game?.reached.includes(goal);
  const back = addressOf.bind(null, connection, { ...visit, play: null });
  return (
    <SessionContext value={session}>
      <title>Attack it yourself · Offchip</title>
      <AppHeader>
        <span className="lab-share">
          <Button
            tone="quiet"
            icon={ArrowLeft}
            onClick={() =>
              attempt(
                "The lab could not be opened.",
                back().then((to) => location.assign(to)),
              )
            }
          >
            The design
          </Button>
          <ShareButton opens="this game" makeLink={() => addressOf(connection, visit)} />
        </span>
      </AppHeader>
      <main className="workbench lab-game">
        <section className="scenario-panel panel" aria-label="Game">
          <h1>Attack it yourself</h1>
          <p className="lab-small">
            The program has stored balances in lines 0x40 and 0x80. You choose what it does next,
            and what happens off chip.
          </p>
          <select
            aria-label="Your goal"
            value={goal}
            onChange={({ target }) =>
              isGoal(target.value) && setPlay({ goal: target.value, moves: [] })
            }
          >
            {Object.entries(AIMS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
          <p role="status" aria-label="Score" className="lab-score" data-won={isWon || undefined}>
            <b>
              {isWon
                ? `Broken in ${countedMoves(moves.length)}!`
                : `${countedMoves(moves.length)} so far.`}
            </b>{" "}
            {!pending && game?.alarmed && "That raised an alarm. "}
            {parOf(par)}
          </p>
          <div className="lab-run">
            <Button
              icon={Lightbulb}
              disabled={isWon}
              onClick={() =>
                setAsked({ play, request: { scenario, options: { goals: [goal], game: moves } } })
              }
            >
              Hint
            </Button>
            <IconButton
              icon={Undo2}
              label="Take back a move"
              disabled={moves.length === 0}
              onClick={() => setPlay({ goal, moves: moves.slice(0, -1) })}
            />
            <IconButton
              icon={RotateCcw}
              label="Start again"
              disabled={moves.length === 0}
              onClick={() => setPlay({ goal, moves: [] })}
            />
          </div>
          <p role="status" aria-label="Hint" className="lab-hint">
            {hintOf(hint)}
          </p>
          <Problems problems={problems} />
          <ol className="lab-moves" aria-label="Your moves">
            {game?.played.map((move, index) => (
              <li key={index} data-player={move.player} title={move.object}>
                {index + 1}. {move.verb}
              </li>
            ))}
          </ol>
          <Offers
            offers={game?.offers ?? []}
            isBusy={pending}
            onTake={({ name }) => setPlay({ goal, moves: [...moves, name] })}
          />
        </section>
        <SessionStage />
        <Player
          showTimeline={showTimeline}
          onToggleTimeline={() => setShowTimeline(!showTimeline)}
        />
      </main>
    </SessionContext>
  );
}
