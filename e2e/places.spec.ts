import { expect } from "@playwright/test";
import { expectAccessible, test } from "./workbench.ts";

test("a link keeps its place when earlier lines take more steps", async ({ bench, page }) => {
  const script = 'write 0 "a"\nflush all\nread 0\nread 0x40';
  await bench.open();
  await bench.openScenario("Short", script, 'memory.protection = "none"');
  await page.goto((await bench.share()).replace(/at=[^&]+&/, "").replace("&s=", "&at=3.end&s="));
  await expect(bench.outcome).toContainText("Correct data");
  const short = await bench.step();
  expect(await bench.share()).toContain("&at=3.end&");

  await bench.openScenario("Long", script);
  await expect.poll(() => page.url()).not.toContain("at=3.end");
  await expect.poll(() => page.url()).toContain("&s=");
  await page.goto(page.url().replace("&s=", "&at=3.end&s="));
  await expect(bench.outcome).toContainText("Correct data");
  expect(await bench.step()).toBeGreaterThan(short);
});

test("checks that a timed cut skips are marked and listed", async ({ bench, page }) => {
  await bench.open();
  await bench.openScenario("Cut", "after 0 ns crash\nread 0\nexpect detected");
  await bench.goToEnd();
  await expect(bench.script.locator(".script-verdict").last()).toHaveAttribute(
    "data-text",
    "skipped",
  );
  await expect(bench.caption).toContainText("The power cut skipped 1 check.");
  await expect(page.getByRole("region", { name: "Skipped by the power cut" })).toContainText(
    "Line 3: expect detected",
  );
  await expectAccessible(page);
});
