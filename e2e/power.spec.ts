import { expect } from "@playwright/test";
import { expectAccessible, test } from "./workbench.ts";

const HORUS = 'drain.scheme = "horus-slm"';

test("a student cuts the power, tampers with the vault, recovers and sees the alarm", async ({
  bench,
  page,
}) => {
  await bench.open();
  await bench.openScenario("Vault", 'write 0x40 "balance=100"', HORUS);
  await page.getByLabel("Speed").selectOption("100");
  await bench.goToEnd();
  await bench.tryButton("Cut the power").click();
  await bench.expectEnd();
  await expect(bench.stage).toContainText("Power off");
  await expectAccessible(page);

  await bench.stage.getByRole("button", { name: /Vault lines, V0/ }).click();
  await expect(bench.details).toContainText("line 0x40");
  await bench.button("Flip a bit").click();
  await expect(bench.script).toContainText("tamper vault 0");
  await expect(page.getByRole("status", { name: "Hint" })).toContainText("until the power is back");
  await bench.tryButton("Restore power").click();
  await expect(bench.outcome).toContainText("Alarm");
  await bench.expectEnd();

  await bench.slider.press("Home");
  await page.keyboard.press("a");
  await expect(bench.caption).toContainText("The MAC over vault line V0");
});

test("the power can be cut in the middle of a workload", async ({ bench, page }) => {
  await bench.open();
  await bench.openScenario("Mid-run", "workload uniform count=200 writes=100%", HORUS);
  await bench.slider.press("Home");
  await page.keyboard.press("e");
  await expect(bench.caption).toContainText(/leaves|evicted/);
  await page.getByLabel("Speed").selectOption("100");
  await bench.tryButton("Cut the power").click();
  await expect(bench.script).toContainText(/after \d+ ns crash/);
  await bench.expectEnd();
  await bench.tryButton("Restore power").click();
  await bench.expectEnd();

  const report = JSON.parse(await bench.download("Download report"));
  expect(report.results.map(({ outcome }) => outcome)).toEqual(["ok", "ok"]);
  expect(report.metrics["core.accesses.stores"]).toBeLessThan(20);
});
