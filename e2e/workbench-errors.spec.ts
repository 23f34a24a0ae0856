// Each refusal must give its place, its cause and its fix, and cost the user nothing.
import { expect } from "@playwright/test";
import { test } from "./workbench.ts";

const SCRIPT = 'write 0x40 "mine"\nread 0x40';

test.beforeEach(async ({ bench }) => {
  await bench.open();
  await bench.openScenario("Mine", SCRIPT);
});

test("a mistyped setting is named, with the nearest real one", async ({ bench, page }) => {
  await bench.openScenario("Typo", SCRIPT, 'memory.protecton = "ctr"');
  const alert = page.getByRole("alert");
  await expect(alert).toContainText("setting memory.protecton");
  await expect(alert).toContainText("memory.protection");
  await bench.button("Remove it").click();
  await expect(alert).toHaveCount(0);
});

test("a bad script line is marked, and the last good run stays", async ({ bench, page }) => {
  await bench.seek(3);
  await bench.showEveryStepOfTheMachine();
  await bench.script.fill(`${SCRIPT}\nraed 0x80`);
  const alert = page.getByRole("alert");
  await expect(alert).toContainText("script line 3, column 1");
  await expect(alert).toContainText(/raed.*read/);
  await expect(bench.script.locator(".cm-lintRange-error")).toHaveText("raed");
  await expect(bench.stage).toContainText("Out of date");
  await bench.button("Step forward").click();
  await bench.expectStep(4);

  await bench.button("Undo").click();
  await expect(alert).toHaveCount(0);
  await expect(bench.stage).not.toContainText("Out of date");
});

test("an impossible size is refused at its field, and mended in one click", async ({
  bench,
  page,
}) => {
  await bench.button(/^All settings/).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("searchbox").fill("memory.size");
  const field = dialog.getByRole("textbox").first();
  await field.fill("9 TiB");
  await field.press("Enter");
  await expect(field).toHaveAttribute("aria-invalid", "true");
  await expect(field).toHaveAccessibleDescription(/1 TiB/);
  await dialog.getByRole("alert").getByRole("button").click();
  await expect(field).toHaveAttribute("aria-invalid", "false");
});

test("a form does not add a line that the core refuses", async ({ bench, page }) => {
  await bench.tryButton("Read").click();
  await page.getByLabel("Address").fill("nowhere");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("nowhere");
  await expect(bench.script).not.toContainText("nowhere");
});

test("a truncated link says so and leaves the work alone", async ({ bench, page }) => {
  await bench.title.fill("Still mine");
  const cut = (await bench.share()).slice(0, -20);
  for (const from of [null, "about:blank"]) {
    if (from) await page.goto(from);
    await bench.open(cut);
    await expect(page.getByRole("alert")).toContainText(/cut short.*Copy the whole link/);
    await expect(bench.title).toHaveValue("Still mine");
  }
});

test("a link to a step and a block that do not exist opens at the end", async ({ bench, page }) => {
  const link = await bench.share();
  await bench.open(link.replace("&s=", "&step=999999&sel=node:999999999&s="));
  await expect(bench.outcome).toContainText("Correct data");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a broken file is refused at its line and leaves the work alone", async ({ bench, page }) => {
  await bench.openFile("broken.toml", 'format = 1\ntitle = "unfinished\n');
  await expect(page.getByRole("alert")).toContainText("broken.toml:2");
  await expect(bench.title).toHaveValue("Mine");
});
