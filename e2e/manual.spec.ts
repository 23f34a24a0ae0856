import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { expectAccessible, test, Workbench } from "./workbench.ts";

test("the home page leads to the tutorial, whose pictures and links work", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Ten-minute tutorial" }).click();
  await expect(page).toHaveTitle("Tutorial · Offchip");
  const pictures = page.getByRole("main").getByRole("img");
  const widths = () => pictures.evaluateAll((all) => all.map((image) => image.naturalWidth));
  await expect.poll(async () => Math.min(...(await widths()))).toBeGreaterThan(0);
  expect(await pictures.count()).toBeGreaterThan(2);
  await expectAccessible(page);
  const opened = page.context().waitForEvent("page");
  await page.getByRole("main").getByRole("link", { name: "#/workbench" }).click();
  await expect(new Workbench(await opened).script).toBeVisible();
});

test("the tutorial's scripts and choices give the outcomes that it names", async ({
  bench,
  page,
}) => {
  const scripts = [...readFileSync("docs/tutorial.md", "utf8").matchAll(/```\n(.*?)\n```/gs)];
  await bench.open();
  await bench.choose("File", "New scenario");
  const steps = [
    [0, "Counter mode", "Correct data"],
    [1, "Counter mode", "Corrupt data"],
    [1, "Counter mode + MAC", "detected"],
    [2, "Counter mode + MAC", "Old data"],
    [2, "Bonsai Merkle tree", "detected"],
  ] as const;
  const closeUp = bench.stage.getByRole("button", { name: "Close-up", exact: true });
  for (const [at, [script, label, outcome]] of steps.entries()) {
    await bench.setting("Memory").selectOption({ label });
    // A change of the machine alone must leave the player on the read's result.
    if (script !== steps[at - 1]?.[0]) {
      await bench.script.fill(scripts[script][1]);
      await bench.goToEnd();
      await bench.slider.press("ArrowLeft");
    }
    await expect(bench.outcome).toContainText(outcome);
    await expect(closeUp).toHaveAttribute("aria-pressed", "true");
  }
  await bench.button("Compare this scenario").click();
  await expect(page.getByRole("rowheader", { name: "Memory requests", exact: true })).toBeVisible();
});

test("a search finds a section and opens it, on a phone too", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 720 });
  await page.goto("./#/manual/no-such-page");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("no page called");
  await page.getByRole("searchbox", { name: "Search the manual" }).fill("persistence osiris");
  await page.getByRole("link", { name: "Power loss › With no battery for the caches" }).click();
  await expect(page.getByRole("heading", { name: "With no battery" })).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);
  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("persistence osiris");
});

test("a group of settings and a part each open their section in a new tab", async ({
  bench,
  page,
}) => {
  const follow = async (name: string) => {
    const opened = page.context().waitForEvent("page");
    await page.getByRole("link", { name }).click();
    return opened;
  };
  await bench.open();
  await bench.goToEnd();
  await bench.stage.getByRole("button", { name: "Machine", exact: true }).click();
  await bench.stage.locator('[data-place="root"]').first().click();
  const part = await follow("Manual: this part");
  await expect(part.getByRole("heading", { name: "The tree", exact: true })).toBeInViewport();
  await bench.button("All settings").click();
  const settings = await follow("Manual: Main memory");
  await expect(settings.getByRole("heading", { name: "DRAM", exact: true })).toBeInViewport();
  await expect(page.getByRole("dialog")).toBeVisible();
});
