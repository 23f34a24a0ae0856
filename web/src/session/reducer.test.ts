import { expect, test } from "vitest";
import { INITIAL_CONTROL, reduce } from "./reducer.ts";
import { INITIAL_STATE } from "./state.ts";

const [first, second] = [{ script: "a" }, { script: "b" }];
const runOf = (scenario, steps) => ({ scenario, progress: { steps, state: "finished" } });

/** The state after the actions. It is frozen before each, so a reducer that wrote to it would throw. */
function after(actions, start = {}) {
  let view = { ...INITIAL_STATE, ...start };
  let control = INITIAL_CONTROL;
  for (const action of actions) {
    const change = reduce(Object.freeze(view), Object.freeze(control), action);
    [view, control] = [
      { ...view, ...change.view },
      { ...control, ...change.control },
    ];
  }
  return { view, control };
}

const load = (scenario, options = {}) => ({ type: "load", scenario, options });
const started = (scenario) => ({ type: "started", loaded: { scenario, lines: [] } });

test.each([
  [-3, 0],
  [4, 4],
  [Infinity, 9],
])("step %s of a run of nine is step %s", (step, shown) => {
  expect(after([{ type: "show", step }], { run: runOf(first, 9) }).view.step).toBe(shown);
});

test("a load's options wait for the newest scenario, and outlive one that overtakes it", () => {
  const loads = [load(first, { at: "end", play: true }), load(second)];
  expect(after([...loads, started(first)]).view.playing).toBe(false);
  const { view, control } = after([...loads, started(first), started(second)]);
  expect([view.playing, control.goal, control.pending]).toEqual([true, "end", {}]);
});

test("a frame for a goal that the user has since left does not move the player", () => {
  const goal = { step: 7 };
  const run = runOf(first, 9);
  const arrived = { type: "arrived", run, frame: { step: 7 }, goal, isReached: true };
  const before = [load(first, { at: goal }), started(first)];
  expect(after([...before, arrived], { run }).view).toMatchObject({ step: 7, arriving: false });
  expect(after([...before, { type: "show", step: 2 }, arrived], { run }).view.step).toBe(2);
});

test("only a second death since the user last acted is a fault", () => {
  const died = { type: "died", reason: "out of memory" };
  expect(after([died]).view.fault).toBeNull();
  expect(after([died, died]).view.fault).toBe("out of memory");
  expect(after([died, load(first), died]).view.fault).toBeNull();
});
