import { extentOf, GOALS, HOST_MOVES, isGoal, searchWhole } from "../../web/src/client/finder.ts";
import { inputError } from "../../web/src/client/problem.ts";
import type {
  Goal,
  GoalReport,
  HostMove,
  SearchReport,
} from "../../web/src/client/protocol/index.ts";
import { defineCommand, EXIT } from "../command.ts";
import { print, printJson, table } from "../output.ts";
import { openCore } from "../package.ts";
import { openScenario, SCENARIO_OPERAND, SCENARIO_OPTIONS } from "../scenario.ts";

const NAMES = Object.keys(GOALS).join(", ");

function goalOf(word: string): Goal {
  if (isGoal(word)) return word;
  throw inputError(`There is no goal "${word}".`, `Give --goal one of ${NAMES}.`);
}

function hostMoveOf(word: string): HostMove {
  const move = HOST_MOVES.find((known) => known === word);
  if (move) return move;
  throw inputError(
    `The host has no move "${word}".`,
    `Give --host none, or one of ${HOST_MOVES.join(", ")}.`,
  );
}

function countOf(option: string, text: string | undefined): number | undefined {
  if (text === undefined || /^\d{1,9}$/.test(text)) return text === undefined ? text : Number(text);
  throw inputError(`--${option} cannot be "${text}".`, `Give a whole number, as in --${option} 4.`);
}

function verdictOf({ found, promised }: GoalReport): string[] {
  if (!found) return ["none found", promised ? "promised" : "not promised"];
  return ["found", promised ? "BREAKS A PROMISE" : "not promised"];
}

function formatBreak({ goal, script, story }: GoalReport): string {
  const { part, summary, mend } = story?.culprit ?? {};
  const change = Object.entries(mend ?? {}).map(([key, value]) => `${key}=${value}`);
  const blame = part
    ? [`# Let through by ${part} (${summary}). ${change.join(" ")} stops it.`]
    : [];
  return [`# ${goal}: ${GOALS[goal].meaning}`, ...blame, script.trimEnd()].join("\n");
}

function format({ goals, covered, state }: SearchReport): string {
  const coverage = covered.map(
    (search) =>
      `${extentOf(search)}\n  Moves: ${search.moves.join(", ")}.\n  Targets: ${search.targets.join(", ") || "none"}.`,
  );
  const isOpen = goals.some(({ found }) => !found);
  return [
    table(goals.map((goal) => [goal.goal, ...verdictOf(goal)])),
    '"Promised" means that the machine\'s parts claim to prevent it.',
    ...goals.filter(({ found }) => found).map(formatBreak),
    ...(state === "stopped" ? ["The search stopped at its memory bound."] : []),
    ...(isOpen ? [`"None found" covers only this:\n${coverage.join("\n")}`] : []),
  ].join("\n\n");
}

export const attack = defineCommand({
  name: "attack",
  summary: "Search for attacks on a scenario's machine",
  operands: SCENARIO_OPERAND,
  options: {
    ...SCENARIO_OPTIONS,
    goal: { value: "GOAL", repeats: true, help: `Seek only this: ${NAMES}` },
    host: {
      value: "MOVE",
      repeats: true,
      help: `Give a hostile hypervisor this: ${HOST_MOVES.join(", ")}, or none`,
    },
    depth: { value: "N", help: "Try every sequence of up to N moves, and no random walks" },
    walks: { value: "N", help: "Make N random walks" },
    states: { value: "N", help: "Stop once N states are remembered; at most 7,000,000" },
    json: { help: "Print the result as JSON" },
  },
  async run({ SCENARIO }, { goal = [], host, depth, walks, states, json, ...changes }) {
    const options = {
      goals: goal.length > 0 ? goal.map(goalOf) : undefined,
      host: host?.filter((word) => word !== "none").map(hostMoveOf),
      depth: countOf("depth", depth),
      walks: countOf("walks", walks),
      states: countOf("states", states),
    };
    const core = await openCore();
    const input = await openScenario(core, SCENARIO, changes);
    const report = searchWhole(core, input.scenario, options);
    if (json) printJson(report);
    else print(format(report));
    const isBroken = report.goals.some(({ found, promised }) => found && promised);
    return isBroken ? EXIT.checkFailed : EXIT.ok;
  },
});
