import { expect } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expectAccessible, test } from "./workbench.ts";

const ASSIGNMENT = `format = 1
name = "quiz"
title = "Flip a bit"
set.memory.protection = "ctr"
[vary]
account = "0x40 to 0x1fc0 step 0x40"
count = "10 to 99 step 1"
[[challenge]]
name = "flip"
title = "Corrupt it"
text = "Corrupt the balance at {account} without an alarm."
points = 3
allow = ["tamper"]
script = '''
write {account} "balance=100"
flush all
...
read {account}
expect corrupt
'''
[[question]]
name = "count"
title = "Count them"
text = "How many data lines does a scan of {count} lines fetch?"
points = 2
script = "workload sequential count={count} writes=0%"
answer = "memory.reads.data"
`;

test("an assignment goes from its author to a student, and on to marks", async ({
  page,
  bench,
}, info) => {
  test.slow();
  const link = page.getByRole("textbox", { name: "Link", exact: true });
  const task = page.getByRole("region", { name: "Task" });
  const verdict = page.getByRole("status", { name: "Verdict" });
  const answer = page.getByLabel("Your answer");
  const handIn = async () => {
    await bench.button("Hand in").click();
    const address = await link.inputValue();
    await bench.button("Close").click();
    return address;
  };

  await page.goto("./#/homework");
  await expect(page.getByRole("link", { name: "Rob the bank" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: /write your own/ }).click();
  const editor = page.getByRole("textbox", { name: "Assignment file" });
  await expect(page.getByRole("status", { name: "Check" })).toContainText("Every task runs");
  await editor.fill(ASSIGNMENT.replace("flush all", "flsh all"));
  await expect(page.getByRole("alert")).toContainText(/line 16.*Did you mean flush/);
  await editor.fill(ASSIGNMENT);
  await page.reload();
  await expect(page.getByRole("status", { name: "Check" })).toContainText("2 tasks · 5 points");
  await expectAccessible(page);
  const given = await link.inputValue();

  await page.goto(given);
  await page.getByLabel("Your student id").fill("S-1001");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  const account = /0x\w+/.exec(await task.getByText("Corrupt the balance at").innerText())![0];
  await bench.script.getByText("corrupt").click();
  await page.keyboard.type("x");
  await expect(bench.notices).toContainText("That line is given");
  await task.locator(".script-gap").click();
  await page.keyboard.type("read 0");
  await expect(verdict).toContainText("is not allowed");
  await expectAccessible(page);
  await bench.button("Start this task again").click();
  await bench.tryButton("Attack…").click();
  await bench.button("Add and run").click();
  await expect(bench.script).toContainText(`tamper data ${account}`);
  await expect(verdict).toContainText("Solved");
  const early = await handIn();

  await bench.button(/Count them/).click();
  const count = /\d+/.exec(await task.getByText("How many data lines").innerText())![0];
  await answer.fill(count);
  await page.reload();
  await expect(answer).toHaveValue(count);
  await expect(bench.button(/Corrupt it ?: Solved/)).toBeVisible();
  const handedIn = await handIn();

  // An older link opens as it was, and leaves the newer work alone.
  await page.goto(early);
  await expect(verdict).toContainText("Solved");
  await expect(bench.button(/Count them ?: Not started/)).toBeVisible();
  await page.goto(given);
  await expect(answer).toHaveValue(count);

  const sheet = info.outputPath("answers.csv");
  writeFileSync(
    sheet,
    `Name;Student ID;Submission\nA;s-1001;${handedIn}\nB;s-1002;${handedIn}\nMean;;\n`,
  );
  const marks = execFileSync(process.execPath, ["dist/node/offchip.js", "grade", given, sheet], {
    encoding: "utf8",
    stdio: "pipe",
  });
  expect(marks).toMatch(/^s-1001,5,5,3,2,marked,,2\ns-1002,0,5,0,0,refused,.*another id/m);

  await page.goto("./#/homework/write");
  const chooser = page.waitForEvent("filechooser");
  await expect(page.getByRole("region", { name: "Steps" })).toHaveAttribute("aria-busy", "false");
  await bench.button("Mark a sheet…").click();
  await (await chooser).setFiles(sheet);
  await expect(page.getByRole("row", { name: "s-1001 5" })).toBeVisible();
  await expect(page.getByRole("status", { name: "To check" })).toContainText("Line 4, Mean");
  await expectAccessible(page);
  const download = page.waitForEvent("download");
  await bench.button("Save as CSV").click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(`\ufeff${marks}`);

  await page.goto(given.slice(0, -20));
  await expect(page.getByRole("alert")).toContainText("cut short");
});

test("work moves to another computer, and outlives a reissue with a gap fewer", async ({
  page,
  bench,
}) => {
  test.slow();
  const link = page.getByRole("textbox", { name: "Link", exact: true });
  const answer = page.getByLabel("Your answer");
  const giveOut = async (text: string, points: number) => {
    await page.goto("./#/homework/write");
    await page.getByRole("textbox", { name: "Assignment file" }).fill(text);
    await expect(page.getByRole("status", { name: "Check" })).toContainText(`· ${points} points`);
    return link.inputValue();
  };
  const reissued = await giveOut(ASSIGNMENT, 5);
  const first = ASSIGNMENT.replace("flush all", "...\nflush all").replace(
    "points = 3",
    "points = 9",
  );
  await page.goto(await giveOut(first, 11));
  await page.getByLabel("Your student id").fill("s-7");
  await bench.button("Start").click();
  const account = /0x\w+/.exec(await page.getByText("Corrupt the balance at").innerText())![0];
  await page.locator(".script-gap").last().click();
  await page.keyboard.insertText(`tamper data ${account}`);
  await bench.button(/Count them/).click();
  await answer.fill("12 or 13");
  await bench.button("Hand in").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("cannot be read");
  const handedIn = await link.inputValue();

  await page.evaluate(() => [localStorage, sessionStorage].forEach((area) => area.clear()));
  await page.goto(handedIn);
  await bench.button(/Count them/).click();
  await answer.fill("12 blocks");
  await page.goto(reissued);
  await bench.button("Start").click();
  await expect(page.getByRole("status", { name: "Verdict" })).toContainText("Solved");
  await bench.button(/Count them ?: Answered/).click();
  await expect(answer).toHaveValue("12 blocks");

  // Changes on both sides: the later counts, and the earlier can be brought back.
  await answer.fill("14");
  await page.goto(handedIn);
  await answer.fill("15");
  await page.goto(reissued);
  await expect(bench.button("Use the other version")).toBeVisible();
  await expect(answer).toHaveValue("15");
  await bench.button("Use the other version").click();
  await expect(answer).toHaveValue("14");
});

test("on a phone, a student sizes a battery and can change nothing else", async ({
  page,
  bench,
}) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("./#/homework/battery");
  await page.getByLabel("Your student id").fill("7");
  await bench.button("Start").click();
  await bench.button(/smallest battery/).click();
  const fields = page.getByRole("region", { name: "Task" }).locator("input, select");
  await expect(fields).toHaveCount(1);
  for (const [battery, reason] of [
    ["1 nJ", "is not met"],
    ["1 J", "a smaller value does too"],
    ["big", "drain.battery"],
  ]) {
    await fields.fill(battery);
    await fields.press("Enter");
    await expect(page.getByRole("status", { name: "Verdict" })).toContainText(reason);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
