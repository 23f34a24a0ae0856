import { expect } from "@playwright/test";
import { expectAccessible, scenarioText, test, Workbench } from "./workbench.ts";

const STORE = 'write 0x40 "balance=100"\nflush all';

test("a student plays, steps back, tampers, sees the alarm, changes a setting and shares", async ({
  bench,
  page,
  browser,
}) => {
  await bench.open();
  await expect.poll(() => bench.step()).toBeGreaterThan(0);
  await bench.button("Pause").click();

  const step = await bench.step();
  await bench.expectStep(step);
  const caption = await bench.caption.innerText();
  await bench.button("Step forward").click();
  await expect(bench.caption).not.toHaveText(caption);
  await page.keyboard.press("ArrowLeft");
  await expect(bench.caption).toHaveText(caption);

  await bench.choose("File", "New scenario");
  await page.getByLabel("Speed").selectOption("100");
  for (const [button, command] of [
    ["Write"],
    ["Flush", "flush all"],
    ["Attack…", "tamper"],
    ["Read"],
  ]) {
    await bench.tryButton(button).click();
    if (command) await page.getByLabel("Command").selectOption({ label: command });
    await bench.button("Add and run").click();
    await expect(bench.script).toContainText(command ?? button.toLowerCase());
  }
  await expect(bench.outcome).toContainText("Alarm");
  await expect(bench.stage).toContainText("≠");

  await page.keyboard.press("Shift+A");
  const values = page.getByRole("region", { name: "Checks" }).getByRole("definition");
  await expect(values).toHaveCount(2);
  expect(new Set(await values.allInnerTexts()).size).toBe(2);

  await page.keyboard.press("End");
  await bench.setting("Memory").selectOption("ctr");
  await expect(bench.outcome).toContainText("Corrupt data accepted");

  await page.keyboard.press("ArrowLeft");
  await bench.expectStep((await bench.steps()) - 1);
  await page.keyboard.press("c");
  await bench.stage.locator('[data-place="aes"]').click();
  await expect(bench.details.getByRole("heading", { level: 2 })).toContainText("AES");
  const link = await bench.share();

  const context = await browser.newContext();
  const friend = new Workbench(await context.newPage());
  await friend.open(link);
  await friend.expectStep(await bench.step());
  await expect(friend.caption).toHaveText(await bench.caption.innerText());
  await expect(friend.setting("Memory")).toHaveValue("ctr");
  await expect(friend.stage.locator('[data-place="aes"]')).toHaveAttribute("aria-pressed", "true");
  await expect(friend.notices).toBeEmpty();

  await friend.open(link.replace(/&d=\w+/, "&d=0"));
  await expect(friend.notices).toContainText("differs from the one that was shared");
  await context.close();
});

test("outcomes appear beside their lines only once they are reached", async ({ bench, page }) => {
  await bench.open();
  await bench.openScenario("Marks", `${STORE}\nread 0x40\nexpect stale`);
  const verdicts = bench.script.locator(".script-verdict");
  await page.locator(".cm-lineNumbers").getByText("3", { exact: true }).click();
  await expect(bench.script.locator(".script-current")).toHaveText("read 0x40");
  await expect(verdicts).toHaveCount(0);
  await bench.button("Go to the end").click();
  await expect(verdicts.first()).toHaveAttribute("data-text", "ok");
  await expect(verdicts.last()).toHaveAttribute("data-text", /not met: .*ok/);
  await bench.script.click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("read 0");
  await expect(bench.script).toHaveText("read 0");
});

test("edits survive undo, a reload, another scenario and a new tab", async ({
  bench,
  page,
  context,
}) => {
  await bench.open();
  await bench.openScenario("Mine", STORE);
  await bench.setting("Memory").selectOption("merkle");
  await bench.script.click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("rea");
  await page.getByRole("option", { name: /^read/ }).click();
  await page.keyboard.type("0x80");
  await page.reload();
  await expect(bench.script).toContainText("read 0x80");

  await bench.choose("Examples", /./);
  await expect(bench.title).not.toHaveValue("Mine");
  await page.goBack();
  await expect(bench.title).toHaveValue("Mine");
  await page.goForward();
  await expect(bench.title).not.toHaveValue("Mine");
  await bench.choose("File", "Saved work…");
  await page.getByRole("link", { name: "Mine" }).click();
  await expect(bench.setting("Memory")).toHaveValue("merkle");

  await bench.setting("Memory").selectOption("none");
  await page.reload();
  await expect(bench.setting("Memory")).toHaveValue("none");
  await page.keyboard.press("Control+Z");
  await expect(bench.setting("Memory")).toHaveValue("merkle");
  await bench.button("Redo").click();
  await expect(bench.setting("Memory")).toHaveValue("none");

  const tab = new Workbench(await context.newPage());
  await tab.open();
  await expect(tab.script).toContainText("read 0x80");
});

test("a saved scenario opens again, also as UTF-16", async ({ bench }) => {
  await bench.open();
  await bench.openScenario("Größe <b>", STORE, 'memory.protection = "ctr"');
  const saved = await bench.download("Save scenario");
  await bench.choose("File", "New scenario");
  await expect(bench.title).toHaveValue("Untitled");
  await bench.openFile(
    "saved.toml",
    Buffer.from(`\ufeff${saved.replaceAll("\n", "\r\n")}`, "utf16le"),
  );
  await expect(bench.title).toHaveValue("Größe <b>");
  await expect(bench.setting("Memory")).toHaveValue("ctr");
});

test("a dropped scenario runs, and its report can be downloaded", async ({ bench, page }) => {
  await bench.open();
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.toml"));
      return transfer;
    },
    scenarioText("Dropped", `${STORE}\nread 0x40`),
  );
  await bench.script.dispatchEvent("drop", { dataTransfer });
  await expect(bench.title).toHaveValue("Dropped");
  await bench.expectStep(0);
  const report = JSON.parse(await bench.download("Download report"));
  expect(report.results).toMatchObject([{ line: 3, outcome: "ok" }]);
});

test("a long run can be watched, cancelled and continued", async ({ bench, page }) => {
  await bench.open();
  await bench.openScenario("Long", "workload uniform count=1000000000", "", "horus");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await bench.button("Step forward").click();
  await bench.expectStep(1);
  await bench.button("Cancel").click();
  await expect(bench.stage).toContainText("Cancelled");
  const reached = await bench.steps();
  await bench.button("Go to the end").click();
  await bench.expectStep(reached);
  await bench.button("Continue").click();
  await expect.poll(() => bench.steps()).toBeGreaterThan(reached);
});

test("a dead worker is replaced, and the run carries on where it was", async ({ bench, page }) => {
  await bench.open();
  await bench.openScenario("Sturdy", STORE);
  await expect(bench.caption).toContainText("Press Play");
  await bench.seek(5);
  await bench.showEveryStepOfTheMachine();
  const replaced = page.waitForEvent("worker");
  await page.workers()[0].evaluate(() => reportError(new Error("out of memory")));
  await replaced;
  await bench.button("Step forward").click();
  await bench.expectStep(6);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the page fits the screen and passes axe in the ${colorScheme} theme`, async ({
    bench,
    page,
  }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await bench.open();
    await bench.expectStep(0);
    await page.keyboard.press("a");
    await expect(page.getByRole("img", { name: "failed" })).toBeVisible();
    await expectAccessible(page);
    const size = () =>
      page.evaluate(() => [
        document.documentElement.scrollWidth,
        document.documentElement.scrollHeight,
      ]);
    expect(await size()).toEqual([1280, 720]);

    await page.getByRole("tab", { name: "Metrics" }).click();
    await expect(page.getByRole("img", { name: /over the run/ })).toBeVisible();
    await bench.button("Attack…").click();
    await expect(bench.button("Add and run")).toBeVisible();
    await expectAccessible(page);
    await page.keyboard.press("Escape");

    await bench.button(/^All settings/).click();
    await expect(page.getByRole("searchbox")).toBeFocused();
    await expectAccessible(page);
    await page.keyboard.press("Escape");

    await page.setViewportSize({ width: 390, height: 800 });
    await expect.poll(async () => (await size())[0]).toBe(390);
  });
}
