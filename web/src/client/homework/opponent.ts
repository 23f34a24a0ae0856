// The attack finder as a marker.
import type { Core } from "../core.ts";
import { countedMoves, GOALS, searchWhole } from "../finder.ts";
import type { Goal, Opponent, Scenario } from "../protocol/index.ts";

/** Counted in states and not in time, so that every computer gives the same marks. */
const MOST_STATES = 200_000;

const named = (goal: Goal): string => `a ${GOALS[goal].title.toLowerCase()}`;

export function describeOpponent({ goals, depth, power }: Opponent): string {
  const aims = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(goals.map(named));
  return `The attacker has ${countedMoves(depth)}${power ? ", power cuts included," : ""} to bring about ${aims}.`;
}

/** How the attacker beats a machine, if it does. A design must also promise what it is to stop. */
export function defeat(core: Core, scenario: Scenario, opponent: Opponent): string | null {
  const { goals } = searchWhole(core, scenario, { ...opponent, states: MOST_STATES }, ({ goals }) =>
    goals.some(({ found }) => found),
  );
  const found = goals.find((goal) => goal.found);
  if (found) {
    const lines = found.script
      .trimEnd()
      .split("\n")
      .map((line) => `\`${line}\``);
    return `With a program of its own, the attacker brings about ${named(found.goal)}: ${lines.join(", ")}.`;
  }
  const open = goals.find(({ promised }) => !promised);
  if (!open) return null;
  return `The attacker found no way to ${named(open.goal)} in ${countedMoves(opponent.depth)}, but the design does not promise to stop one: a longer attack or a lucky guess could succeed.`;
}
