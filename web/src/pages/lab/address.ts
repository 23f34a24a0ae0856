//   #/lab?search=1&host=1&s=PACKED             a design, whether it is being searched, and by whom
//   #/lab/game?goal=stale&moves=…;…&s=PACKED   a game against it
import { isGoal } from "../../client/finder.ts";
import { formatLink, LAB, parseLink } from "../../client/link.ts";
import type { Goal, Scenario } from "../../client/protocol/index.ts";
import type { Connection } from "../../worker/connection.ts";

const GAME = `${LAB}/game`;

export interface Play {
  goal: Goal;
  moves: string[];
}

export interface Visit {
  scenario: Scenario;
  isSearched: boolean;
  /** The hypervisor has every move, on any design. */
  isHostile?: boolean;
  play: Play | null;
}

const NOTHING: Scenario = {
  title: "",
  preset: "classroom",
  seed: "1",
  script: "",
  set: { "memory.protection": "none" },
};

export async function readAddress(connection: Connection, fragment: string): Promise<Visit> {
  const { page, packed, params = {} } = parseLink(fragment);
  const { scenario } = packed
    ? await connection.call((core) => core.unpackScenario(packed))
    : { scenario: NOTHING };
  const { search, host, goal = "", moves = "" } = params;
  const play: Play = {
    goal: isGoal(goal) ? goal : "corrupt",
    moves: moves.split(";").filter(Boolean),
  };
  return {
    scenario: { ...scenario, title: "", script: "" },
    isSearched: search === "1",
    isHostile: host === "1",
    play: page === GAME ? play : null,
  };
}

export async function addressOf(
  connection: Connection,
  { scenario, isSearched, isHostile, play }: Visit,
): Promise<string> {
  const packed = await connection.call((core) => core.packScenario(scenario));
  if (!play)
    return formatLink(
      {
        page: LAB,
        packed,
        params: { ...(isSearched && { search: "1" }), ...(isHostile && { host: "1" }) },
      },
      location.href,
    );
  const params = { goal: play.goal, ...(play.moves.length > 0 && { moves: play.moves.join(";") }) };
  return formatLink({ page: GAME, packed, params }, location.href);
}

/** Keeps the address at what is on screen, until the function that it returns is called. */
export function keepAddress(connection: Connection, visit: Visit): () => void {
  const [current, from] = [new AbortController(), location.href];
  const write = (address: string): void => {
    if (!current.signal.aborted && location.href === from)
      history.replaceState(history.state, "", address);
  };
  addressOf(connection, visit).then(write, () => undefined);
  return () => current.abort();
}
