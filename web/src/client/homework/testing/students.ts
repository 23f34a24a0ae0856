// Students who solve the bundled assignments from what the page shows them, without the judge.
import { readFileSync } from "node:fs";
import { loadCore } from "../../load.ts";
import type { Assignment, Task } from "../../protocol/index.ts";
import { runScenario } from "../../run.ts";
import { type Attempt, NO_ATTEMPT, scenarioOf } from "../attempt.ts";
import { readAssignment } from "../check.ts";
import { type HandIn, handInLink } from "../handin.ts";
import { digestOf, variantOf } from "../variant.ts";

export const core = await loadCore(readFileSync("core-wasm/pkg/offchip_core_bg.wasm"));

export const fileOf = (name: string) => readFileSync(`scenarios/assignments/${name}.toml`, "utf8");
export const bundled = (name: string) => readAssignment(core, fileOf(name));

const metrics = (task: Task) => runScenario(core, scenarioOf(task, NO_ATTEMPT)).metrics;
const writes = (task: Task) =>
  [...task.source.scenario.script.matchAll(/^write (\w+) "(.*)"/gm)].map(([, at, text]) => ({
    at: Number(at),
    text,
  }));
const lines = (...gaps: string[][]) => ({ gaps: gaps.map((gap) => gap.join("\n")) });
const answer = (value: unknown) => ({ answer: String(value) });

function battery(task: Task) {
  return {
    set: { "drain.battery": `${(metrics(task)["drain.energy_j"] * 1.004e6).toPrecision(4)} uJ` },
  };
}

const SOLUTIONS: Record<string, (task: Task) => Partial<Attempt>> = {
  corrupt: (task) => lines([`tamper data ${writes(task)[0].at}`]),
  forge(task) {
    const [{ at, text }] = writes(task);
    const wish = /expect value "(.*)"/.exec(task.source.scenario.script)![1];
    const masks = [...text].map((_, byte) => text.charCodeAt(byte) ^ wish.charCodeAt(byte));
    return lines(
      masks.flatMap((mask, byte) => (mask ? `tamper data ${at} byte ${byte} xor ${mask}` : [])),
    );
  },
  rollback(task) {
    const kinds = ["data", "mac", "counter"];
    return lines(
      kinds.map((kind) => `capture old-${kind} ${kind} ${writes(task)[0].at}`),
      kinds.map((kind) => `replay old-${kind}`),
    );
  },
  price(task) {
    const found = metrics(task);
    return answer(
      ["counter", "mac", "tree"].reduce((sum, kind) => sum + found[`memory.reads.${kind}`], 0),
    );
  },
  "by-hand": (task) =>
    lines(writes(task).flatMap(({ at, text }) => (text === "scratch" ? [] : `flush ${at}`))),
  "drain-time": (task) => answer(`${(metrics(task)["drain.time_ns"] / 1000).toPrecision(3)} us`),
  eadr: battery,
  horus: battery,
  evict(task) {
    const way = parseInt(task.source.scenario.set["cache.llc.size"]) * 512;
    return lines([1, 2].map((n) => `read ${(writes(task)[0].at + n * way) % 8192}`));
  },
  overflow(task) {
    const neighbour = writes(task)[0].at ^ 0x40;
    return lines([1, 2, 3, 4].flatMap((n) => [`write ${neighbour} "${n}"`, `flush ${neighbour}`]));
  },
  remap: (task) => lines([`page remap shop 0 ${writes(task)[1].at}`]),
  alias: (task) =>
    lines([`alias 0x1000 ${writes(task)[0].at}`, "copy 0x1000 0x1040"], ["copy 0x1040 0x1000"]),
  stopwatch(task) {
    const far = Number(/^page map \w+ \w+ (\w+)/m.exec(task.source.scenario.script)![1]);
    return lines([`probe timing ${far + 0x800}`]);
  },
  whole: () => ({
    set: { "memory.cipher": "counter", "memory.mac.enabled": "true", "memory.mac.bits": "32" },
  }),
  fresh: () => ({ set: { "memory.tree.arity": "8", "memory.tree.root": "on-chip" } }),
  durable: () => ({ set: { "memory.persistence": "leaf" } }),
  hashes: (task) => answer(metrics(task)["memory.hashes"]),
  lazy: (task) => answer(metrics(task)["memory.hashes"]),
};

export const solve = (task: Task): Attempt => ({ ...NO_ATTEMPT, ...SOLUTIONS[task.name](task) });

/** A full solution, with whatever a cheat would change in it. */
export function solvedLink(assignment: Assignment, id: string, change: Partial<HandIn> = {}) {
  const variant = variantOf(assignment, id);
  const attempts = new Map(variant.tasks.map((task) => [task.name, solve(task)]));
  const handIn = { name: assignment.name, id, digest: digestOf(variant), attempts, ...change };
  return handInLink(core, handIn, "https://example.org/offchip/");
}
