// The addresses and the saved work of earlier releases, in the page.
import { expect } from "@playwright/test";
import { readFrozen } from "../frozen/testing/folder.ts";
import { test } from "./workbench.ts";

test("every frozen address opens what it opened", async ({ bench, page }) => {
  test.slow();
  // What is bundled may get another title, so such an address has none here.
  for (const { open, title = "· Offchip", step } of JSON.parse(
    readFrozen("browser/addresses.json"),
  )) {
    const address = open.startsWith("#") ? open : readFrozen(open).trim();
    await page.evaluate(() => (document.title = ""));
    await page.goto(address.replace("https://example.org/offchip/", "./"));
    await expect.poll(() => page.title(), open).toContain(title);
    if (step !== undefined) await bench.expectStep(step);
    await expect(page.getByRole("alert"), open).toHaveCount(0);
  }
});

test("frozen saved work is still there", async ({ bench, page }) => {
  await page.addInitScript(
    (stored) => {
      for (const key in stored) localStorage[key] ??= JSON.stringify(stored[key]);
    },
    JSON.parse(readFrozen("browser/local-storage.json")),
  );
  await bench.open();
  await expect(bench.title).toHaveValue("Saved work");
  await expect(bench.script).toContainText('write 0x40 "kept"');
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.goto("./#/studies");
  await expect(page.getByText("Saved study")).toBeVisible();
  await page.goto("./#/lessons");
  await expect(page.getByRole("link", { name: /^Continue/ })).toBeVisible();
  await page.goto("./#/homework/bank");
  await expect(page.getByRole("textbox")).toHaveValue("42");
  await page.getByRole("textbox").press("Enter");
  await expect(bench.script).toContainText("tamper data 0x1b80");
  await page.goto("./#/homework/write");
  await expect(page.getByRole("main")).toContainText("My own assignment");
});
