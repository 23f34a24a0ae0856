// The worker is made to answer late, so that the user's next move always comes first.
import { expect, type Page } from "@playwright/test";
import { scenarioText, test, type Workbench } from "./workbench.ts";

const WRITES = "workload uniform count=200 writes=100%";

/** From the next call of `method` on, nothing reaches any worker until the returned function runs. */
async function stallAt(page: Page, method: string) {
  const release = await page.evaluateHandle((method) => {
    const { postMessage } = Worker.prototype;
    const ports = MessagePort.prototype.postMessage;
    const held: (() => void)[] = [];
    const stalled = (send) =>
      function (...sent) {
        if (held.length === 0 && sent[0]?.path?.at(-1) !== method) return send.apply(this, sent);
        held.push(() => send.apply(this, sent));
      };
    Worker.prototype.postMessage = stalled(postMessage);
    MessagePort.prototype.postMessage = stalled(ports);
    return () => {
      if (held.length === 0) return false;
      Worker.prototype.postMessage = postMessage;
      MessagePort.prototype.postMessage = ports;
      for (const send of held) send();
      return true;
    };
  }, method);
  return () => page.waitForFunction((run) => run(), release);
}

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function openStalled(bench: Workbench, method: string, script: string) {
  const release = await stallAt(bench.page, method);
  await bench.openFile("late.toml", scenarioText("Late", script));
  await expect(bench.title).toHaveValue("Late");
  return release;
}

test("keys that come while a scenario loads act on that scenario, in order", async ({
  bench,
  page,
}) => {
  await bench.open();
  await bench.openScenario("Prompt", WRITES);
  await bench.slider.focus();
  for (const key of ["e", "e"]) {
    const before = await bench.step();
    await page.keyboard.press(key);
    await expect.poll(() => bench.step()).toBeGreaterThan(before);
  }
  const secondEviction = await bench.step();

  for (const method of ["analyse", "load", "advance", "find"]) {
    await bench.openScenario("Before", "read 0");
    const release = await openStalled(bench, method, WRITES);
    await press(page, "Home", "e", "e", "ArrowRight");
    await release();
    await bench.expectStep(secondEviction + 1);
    await expect(bench.notices).toBeEmpty();
  }
});

test("a key that aims beyond the first pass gets there with it", async ({ bench, page }) => {
  const script = "workload uniform count=5000\nflush all\ntamper data 0\nread 0";
  await bench.open();
  for (const [key, caption] of [
    ["a", "do not belong together"],
    ["End", "The script ends"],
  ] as const) {
    await bench.openScenario("Before", "");
    const release = await openStalled(bench, "advance", script);
    await page.keyboard.press(key);
    await release();
    await expect(bench.stage).toContainText("≠");
    await expect(bench.caption).toContainText(caption);
    await expect(bench.notices).toBeEmpty();
  }
});

test("the report and the power button wait for the scenario on the bench", async ({ bench }) => {
  await bench.open();
  await bench.openScenario("Before", "read 0");
  const release = await openStalled(bench, "analyse", 'write 0 "new"');
  await bench.button("File").click();
  await expect(bench.page.getByRole("menuitem", { name: "Download report" })).toBeDisabled();
  await bench.page.keyboard.press("Escape");
  await bench.tryButton("Cut the power").click();
  await release();
  await expect(bench.script).toHaveText(/^write 0 "new"\s*crash/);
});

test("a move that comes straight after typing acts on what was typed", async ({ bench, page }) => {
  await page.clock.install();
  await bench.open();
  await bench.openScenario("Before", "read 0");
  // With the clock stopped, the pause that ends typing never comes.
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await bench.script.fill('write 0 "x"\nflush all\ntamper data 0\nread 0');
  await bench.slider.press("a");
  await page.clock.resume();
  await expect(bench.caption).toContainText("do not belong together");
  await expect(bench.notices).toBeEmpty();
});

test("a comparison takes a key that comes before its machines", async ({ bench, page }) => {
  await page.goto("./#/compare");
  const card = page.getByRole("link", { name: /Does a MAC stop a rollback/ });
  await expect(card).toBeVisible();
  const release = await stallAt(page, "keepOnly");
  await card.click();
  await bench.slider.press("End");
  await release();
  await expect(page.getByRole("status", { name: "Caption" })).toHaveText([/ends/, /ends/]);
});
