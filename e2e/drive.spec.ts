import { expect } from "@playwright/test";
import { expectAccessible, test } from "./workbench.ts";

test("a thief reads a plain buffer, but not FESSD's", async ({ bench }) => {
  await bench.open();
  await bench.openScenario(
    "Theft",
    'disk write 10 "pin=4711"\nsteal "pin=4711"',
    'drive.model = "flash"\ndrive.encryption = "plain-buffer"',
  );
  const sights = bench.stage.getByLabel(/^Owner and thief/);
  await bench.goToEnd();
  await expect(bench.outcome).toContainText(/leaked/i);
  await expect(sights).toHaveAccessibleName(/owner “pin=4711”, thief “pin=4711”/);

  await bench.setting("Drive encryption").selectOption("fessd");
  await expect(bench.outcome).toContainText(/hidden/i);
  await expect(sights).toHaveAccessibleName(/owner “pin=4711”, thief zeros/);
  await expectAccessible(bench.page);
});

test("a slow request leads to its step", async ({ bench, page }) => {
  await bench.open();
  await bench.openScenario(
    "Aged",
    "requests stand-in exchange count=3000",
    "drive.flash.aged = true",
    "fessd",
  );
  await page.getByRole("tab", { name: "Requests" }).click();
  await expect(bench.details).toContainText("3,000 requests");
  await expect(page.getByRole("img", { name: /^Response time over the run/ })).toBeVisible();
  await expect(page.getByRole("img", { name: /^Write buffer over the run/ })).toBeVisible();
  await page.getByRole("list", { name: "Slow requests" }).getByRole("button").first().click();
  await expect(bench.caption).toContainText(/is done after [\d.]+ ms/);
  await expectAccessible(page);
});
