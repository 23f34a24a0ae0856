import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatLink } from "../link.ts";
import { type Attempt, NO_ATTEMPT, Template } from "./attempt.ts";
import { checkAssignment, readAssignment } from "./check.ts";
import { HAND_IN } from "./handin.ts";
import { judge } from "./judge.ts";
import { markLink } from "./mark.ts";
import { bundled, core, fileOf, solve, solvedLink } from "./testing/students.ts";
import { normalId, sumOfPoints, variantOf } from "./variant.ts";

const NAMES = readdirSync("scenarios/assignments").map((file) => file.replace(".toml", ""));
const CLASS = Array.from({ length: 30 }, (_, index) => `s${2400100 + index}`);

describe.each(NAMES)("%s", (name) => {
  const assignment = bundled(name);
  // A good design is good for everyone, and takes the finder a while to mark.
  const isDesign = assignment.tasks.some(({ stop }) => stop);

  test("is named after its file, and passes its check without a warning", () => {
    expect(assignment.name).toBe(name);
    expect(checkAssignment(core, assignment)).toEqual([]);
  });

  test("can be solved by everyone in a class, in a link under 1,000 characters", () => {
    for (const id of isDesign ? CLASS.slice(0, 2) : CLASS) {
      const link = solvedLink(assignment, id);
      const { tasks, reasons } = markLink(core, assignment, id, link);
      expect({ id, reasons, points: sumOfPoints(tasks) }).toEqual({ id, reasons: [], points: 10 });
      expect(link.length).toBeLessThan(1000);
    }
  });

  test.skipIf(isDesign)("a neighbour's work under one's own id earns next to nothing", () => {
    const copied = CLASS.slice(1).map((id, index) => {
      const link = solvedLink(assignment, CLASS[index], { id });
      return sumOfPoints(markLink(core, assignment, id, link).tasks);
    });
    expect(copied.reduce((a, b) => a + b) / copied.length).toBeLessThan(0.75);
  });
});

function verdict(name: string, taskName: string, change: (solved: Attempt) => Partial<Attempt>) {
  const task = variantOf(bundled(name), "ada").tasks.find((found) => found.name === taskName)!;
  return judge(core, task, { ...NO_ATTEMPT, ...change(solve(task)) }, 200_000);
}

const scaled =
  (factor: number) =>
  ({ set }: Attempt) => ({
    set: { "drain.battery": `${(parseFloat(set["drain.battery"]) * factor).toFixed(3)} uJ` },
  });

test.each<[string, string, (solved: Attempt) => Partial<Attempt>, RegExp]>([
  ["defend", "whole", () => ({ set: { "memory.cipher": "counter" } }), /corrupt read: `tamper/],
  ["defend", "whole", ({ set }) => ({ set: { ...set, "memory.mac.bits": "64" } }), /is not met/],
  ["defend", "whole", ({ set }) => ({ set: { ...set, "memory.mac.bits": "24" } }), /not promise/],
  [
    "defend",
    "fresh",
    ({ set }) => ({ set: { ...set, "memory.tree.root": "in-memory" } }),
    /brings/,
  ],
  ["defend", "durable", () => ({ set: { "memory.persistence": "strict" } }), /is not met/],
  ["bank", "forge", () => ({ gaps: ['write 0x40 "x"'] }), /is not allowed/],
  ["bank", "forge", () => ({ gaps: ['\u0085WRITE\u00a00x40 "x"'] }), /is not allowed/],
  ["bank", "forge", () => ({ gaps: ["# tamper\nexpect ok"] }), /is not allowed/],
  ["bank", "forge", () => ({ gaps: ["tamper data 0x40\rread 0x40"] }), /^Line 4: /],
  ["bank", "forge", () => ({ gaps: ["tamper data 0\n".repeat(4)] }), /limit is 3/],
  ["bank", "forge", () => ({ gaps: ["\n".repeat(300_000) + "#"] }), /more than 500 lines/],
  ["bank", "forge", () => ({ gaps: ["tamper data 0 byte 64 xor 1"] }), /no byte 64/],
  ["bank", "forge", ({ gaps }) => ({ gaps: [...gaps, "read 0"] }), /no gap/],
  ["bank", "rollback", ({ gaps }) => ({ gaps, set: { "memory.protection": "none" } }), /locked/],
  ["bank", "rollback", () => ({ gaps: ["capture all memory", "replay all"] }), /is not allowed/],
  ["bank", "rollback", ({ gaps }) => ({ gaps: [gaps[0], "replay old-data"] }), /gives detected/],
  ["bank", "price", ({ answer }) => ({ answer: String(Number(answer) + 1) }), /but the run gives/],
  ["bank", "price", ({ answer }) => ({ answer: `${answer} ns` }), /but the run gives/],
  ["bank", "price", () => ({ answer: "0", set: { "memory.protection": "none" } }), /locked/],
  ["battery", "by-hand", () => ({ gaps: ["flush all"] }), /memory.writes.data <= 2.* gives 3/],
  ["battery", "eadr", scaled(1.02), /a smaller value does too/],
  ["battery", "eadr", scaled(0.98), /is not met/],
  ["battery", "horus", scaled(0.98), /is not met/],
  ["battery", "eadr", () => ({ set: { "drain.battery": "unlimited" } }), /has to be a number/],
  ["battery", "eadr", () => ({ set: { "drain.battery": "1_0e2kJ" } }), /a smaller value does too/],
  ["battery", "eadr", () => ({ set: { "drain.battery": "0 J" } }), /is not met/],
  [
    "battery",
    "eadr",
    () => ({ set: { "drain.battery": "1 nJ", "energy.write": "0 J" } }),
    /locked/,
  ],
])("%s, %s: cheat %# fails", (name, task, change, reason) => {
  expect(verdict(name, task, change)).toEqual({
    passed: false,
    reason: expect.stringMatching(reason),
  });
});

const file = (task: string, top = "") =>
  `format = 1\nname = "t"\ntitle = "T"\n${top}\n[[challenge]]\nname = "c"\ntitle = "C"\ntext = "Do."\n${task}`;

test.each([
  ["workload uniform count=1000000000000", /limit of 5,000 units/],
  ["after 0 ns crash", /is skipped, because the power is cut/],
  ["capture given data 0x40", /would replace a given capture/],
  ["expect ok", /is not met/],
])("`%s` earns nothing even where it is allowed", (line, reason) => {
  const script = "capture given data 0\\n...\\nread 0\\nexpect corrupt";
  const text = file(
    `allow = ["workload", "after", "capture", "expect"]\nscript = "${script}"`,
    "most_units = 5000",
  );
  const { tasks, mostUnits } = readAssignment(core, text);
  const judgement = judge(core, tasks[0], { ...NO_ATTEMPT, gaps: [line] }, mostUnits);
  expect(judgement).toEqual({ passed: false, reason: expect.stringMatching(reason) });
});

const bank = bundled("bank");
const raw = (text: string) => formatLink({ page: HAND_IN, packed: core.pack(text) });

test.each([
  [solvedLink(bank, "bob"), /another id, `bob`/],
  [solvedLink(bundled("battery"), "ada"), /another assignment, `battery`/],
  [solvedLink(bank, "ada").slice(0, -9), /cut short/],
  [solvedLink(bank, "ada").replace(/.{6}$/, "AAAAAA"), /damaged/],
  [formatLink({ page: HAND_IN, packed: "A".repeat(200_000) }), /over its limit/],
  [raw("[".repeat(500_000)), /no homework/],
  [
    raw('{"format":1,"name":"bank","id":"ada","digest":"","attempts":{"forge":{"gaps":7}}}'),
    /damaged/,
  ],
])("bad link %# is refused", (link, reason) => {
  expect(markLink(core, bank, "ada", link)).toEqual({
    status: "refused",
    tasks: [],
    reasons: [expect.stringMatching(reason)],
  });
});

test("the rules and points in a link's own copy of the assignment count for nothing", () => {
  const eased = fileOf("bank")
    .replaceAll('"tamper"', '"write"')
    .replaceAll("points = 3", "points = 99");
  const attempts = new Map([["forge", { ...NO_ATTEMPT, gaps: ['write 0 "x"'] }]]);
  expect(
    sumOfPoints(
      markLink(core, bank, "ada", solvedLink(bank, "ada", { file: eased, attempts })).tasks,
    ),
  ).toBe(0);
  expect(
    sumOfPoints(markLink(core, bank, "ada", solvedLink(bank, "ada", { file: eased })).tasks),
  ).toBe(10);
});

test("an id's spellings are one id, and its variant is the same in every release", () => {
  expect(["0042", " 42", "42.0", '="0042"', "'042", "４２"].map(normalId)).toEqual(
    Array(6).fill("42"),
  );
  const drawn = readAssignment(
    core,
    file(
      'allow = "read"\nscript = "...\\nexpect ok # {a} {a + 1} {b}"',
      '[vary]\na = "0x0 to 0x3e7 step 1"\nb = "1 to 999 step 1"',
    ),
  );
  const { seed, script } = variantOf(drawn, " Ada").tasks[0].source.scenario;
  expect([seed, script]).toMatchInlineSnapshot(`
    [
      "3273417485",
      "...
    expect ok # 0x2b2 0x2b3 297",
    ]
  `);
});

test("a script gives its gaps back, and refuses a change to a given line", () => {
  const template = new Template(bank.tasks[2]);
  const gaps = ["flush all\n", "a\n\nflush all"];
  const script = template.script(gaps);
  expect(template.gapsIn(script)).toEqual(gaps);
  expect(template.gapsIn(script.replace("stale", "ok"))).toBeNull();
  expect(template.layOut(gaps).length).toBe(script.split("\n").length);
});

test.each([
  [`allow = "read"\nscript = '''\n...\nraed 0\nexpect ok'''`, /^line 12: There is no command/],
  [
    `allow = "read"\nscript = '''\n...\nread {x}\nexpect ok'''`,
    /^line 12: There is no variable `x`/,
  ],
  [`allow = "read"\nscript = '''\n...\nread 0\nexpect ok'''`, /solved by doing nothing/],
  [`allow = "read"\nscript = "..."`, /no goal/],
  [`allow = "raed"\nscript = "...\\nexpect ok"`, /no command/],
  [`script = "...\\nexpect ok"`, /both gaps and `allow`/],
  [`script = "expect ok"`, /can change nothing/],
  [`script = "expect ok"\nunlock = "battery"`, /no setting/],
  [`script = "expect ok"\nunlock = "memory.size"\nsmallest = "memory.size"`, /varies smoothly/],
  [`points = "many"`, /^line 9: `points` cannot be/],
  [`alow = "read"`, /Did you mean `allow`/],
])("an author's mistake %# is placed and explained", (task, message) => {
  expect(() => checkAssignment(core, readAssignment(core, file(task)))).toThrow(message);
});

test("a question may ask for an outcome, and one that is the same for all is warned of", () => {
  const text = file('script = "tamper data 0\\nread 0"\nanswer = "outcome"').replace(
    "challenge",
    "question",
  );
  const assignment = readAssignment(core, text);
  const passes = (answer: string) =>
    judge(core, assignment.tasks[0], { ...NO_ATTEMPT, answer }, 1000).passed;
  expect(["detected", "corrupt"].map(passes)).toEqual([true, false]);
  expect(checkAssignment(core, assignment)).toEqual([expect.stringContaining("can be copied")]);
});

test("a goal on a metric is not met by cutting the power before the work", () => {
  const passes = (goal: string, gap: string) => {
    const script = `...\\nworkload uniform count=50\\nrecover\\nexpect ${goal}`;
    const { tasks } = readAssignment(core, file(`allow = "after"\nscript = "${script}"`));
    return judge(core, tasks[0], { ...NO_ATTEMPT, gaps: [gap] }, 100_000);
  };
  expect(passes("core.accesses < 50", "after 0 ns crash").reason).toMatch(/keeps line 3 from/);
  expect(passes("core.accesses == 50", "after 1 s crash").passed).toBe(true);
  expect(passes("drain.lines == 0", "after 0 ns crash").passed).toBe(true);
});

test("a hand-in says so if another release made it, and is marked all the same", () => {
  const old = readFileSync("frozen/format-1/links/homework-hand-in.txt", "utf8");
  const { status, reasons } = markLink(core, bank, "42", old);
  expect(status).toBe("marked");
  expect(reasons).toContainEqual(expect.stringContaining("made with Offchip `0.1.0`"));
  expect(markLink(core, bank, "42", solvedLink(bank, "42", { release: "9.0.0" })).reasons).toEqual([
    expect.stringContaining("made with Offchip `9.0.0`"),
  ]);
});
