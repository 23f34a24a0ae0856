// Sessions on the real core, through a connection that delays its answers and can die.
import { randomInt, randomLcg, range } from "d3";
import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { loadCore } from "../client/load.ts";
import { WorkerLost } from "../worker/connection.ts";
import { Runner } from "../worker/runner.ts";
import { TraceShelf } from "../worker/shelf.ts";
import { Hands } from "./hands.ts";
import { Session } from "./session.ts";

const core = await loadCore(readFileSync("core-wasm/pkg/offchip_core_bg.wasm"));

const scenarioOf = (script) => ({ title: "", preset: "classroom", seed: "1", script, set: {} });
const reads = (count) =>
  scenarioOf(
    range(count)
      .map((n) => `read ${n * 64}`)
      .join("\n"),
  );
const tick = () => new Promise((resolve) => setImmediate(resolve));

/** Like a worker, it serves calls in order. `delay` gives the turns of the event loop before each. */
function open(delay = () => 0) {
  const worker = { service: null, queue: Promise.resolve(), calls: 0 };
  const connect = (onDeath) => {
    worker.die = () => {
      worker.service = null;
      onDeath("it trapped");
    };
    return {
      close: () => (worker.service = null),
      call(request) {
        const service = (worker.service ??= {
          ...core,
          runner: new Runner(core),
          shelf: new TraceShelf(core),
        });
        worker.calls++;
        const answer = worker.queue.then(async () => {
          for (let turn = delay(); turn >= 0; turn--) await tick();
          worker.calls--;
          if (service !== worker.service) throw new WorkerLost();
          return request(service);
        });
        worker.queue = answer.catch(() => undefined);
        return answer;
      },
    };
  };
  const session = new Session({ connect });
  const settled = async () => {
    await vi.waitFor(() => expect([session.state.loading, worker.calls]).toEqual([false, 0]), {
      interval: 1,
      timeout: 60_000,
    });
    return session.state;
  };
  return { session, worker, settled };
}

/** The frame from a run of its own. */
function frameOf(scenario, step) {
  const simulation = core.load(scenario, { seekable: true });
  simulation.advance(1e6);
  const frame = simulation.frame(step, null);
  simulation.free();
  return frame;
}

test("a refused scenario leaves the last run on screen, which still takes moves", async () => {
  const { session, settled } = open();
  const good = reads(2);
  session.load(good);
  await settled();
  session.load(scenarioOf("raed 0"));
  session.seek(3);
  const { run, review, frame } = await settled();
  expect(review.problems[0].cause).toContain("raed");
  expect(run.scenario).toBe(good);
  expect(frame).toEqual(frameOf(good, 3));
});

test("the player stays on a line's outcome when a change of machine makes the line longer", async () => {
  const { session, settled } = open();
  const on = (protection) => ({ ...reads(2), set: { "memory.protection": protection } });
  session.load(on("none"), { at: { line: 1, offset: "end" } });
  const before = (await settled()).step;
  session.load(on("bmt"));
  const { step, frame } = await settled();
  expect(step).toBeGreaterThan(before);
  expect(frame.events.at(-1)).toMatchObject({ kind: "result", line: 1 });
});

test("a fast scrub draws its first and last steps and none between", async () => {
  const { session, settled } = open();
  session.load(reads(3));
  await settled();
  const drawn = new Set();
  session.store.subscribe(({ frame }) => drawn.add(frame.step));
  range(1, 10).forEach((step) => session.seek(step));
  await settled();
  expect([...drawn]).toEqual([0, 1, 9]);
});

test("a worker that dies is restarted at the same step, and after a second death on request", async () => {
  const { session, worker, settled } = open();
  const scenario = reads(3);
  session.load(scenario, { at: { step: 5 } });
  await settled();
  worker.die();
  expect(await settled()).toMatchObject({ step: 5, fault: null });
  worker.die();
  expect((await settled()).fault).toBe("it trapped");
  session.retry();
  session.stepOnce("next");
  expect(await settled()).toMatchObject({ fault: null, frame: frameOf(scenario, 6) });
});

test.each(range(25))(
  "however loads, moves and answers interleave, the last of each wins: seed %i",
  async (seed) => {
    const random = randomInt.source(randomLcg(seed / 25));
    const { session, settled } = open(random(3));
    const mixed = [];
    // Each scenario says its own title, so a frame tells which run it came from.
    session.store.subscribe(({ run, frame }) => {
      const caption = frame?.events.find(({ line }) => line === 1)?.caption;
      if (caption && !caption.includes(run.scenario.title)) mixed.push(caption);
    });
    let scenario;
    for (const turn of range(12)) {
      if (turn === 0 || random(2)() === 0) {
        const title = `scenario ${turn}.`;
        scenario = { ...scenarioOf(`say ${title}\n${reads(1 + (turn % 3)).script}`), title };
        session.load(scenario);
      } else session.seek(random(8)());
      for (let wait = random(8)(); wait > 0; wait--) await tick();
    }
    session.seek(4);
    const { run, frame } = await settled();
    expect(run.scenario).toBe(scenario);
    expect(frame).toEqual(frameOf(scenario, 4));
    expect(mixed).toEqual([]);
  },
);

test("a key pressed just after a click acts on the script that the click makes", async () => {
  const { session, settled } = open(() => 2);
  const hands = new Hands(session, (script, options) => session.load(scenarioOf(script), options));
  session.load(reads(1), { at: "end" });
  await settled();
  hands.act("read 0x40");
  hands.act("read 0x80");
  session.goTo("end");
  await vi.waitFor(async () => {
    const { run, frame } = await settled();
    expect(run.scenario.script.trim()).toBe("read 0\nread 0x40\nread 0x80");
    expect(frame.events.at(-1).kind).toBe("end");
  });
});
