import { expect } from "@playwright/test";
import { expectAccessible, test } from "./workbench.ts";

test("starting another assignment keeps the draft, which can be renamed and deleted", async ({
  bench,
  page,
}) => {
  await page.goto("./#/homework/write");
  const file = page.getByRole("textbox", { name: "Assignment file" });
  await file.click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText("# mine\n");
  await page.reload();
  await file.press("Control+z");
  await expect(file).not.toContainText("# mine");
  await file.press("Control+y");
  await bench.choose("Start from…", /^Week 1/);
  await expect(file).not.toContainText("# mine");
  await bench.button("Saved work…").click();
  await page.getByRole("button", { name: /^Rename Week 1/ }).click();
  await page.keyboard.type("Autumn\n");
  await bench.button("Delete Autumn").click();
  await expect(page.getByRole("link", { name: "Autumn" })).toHaveCount(0);
  await bench.button("Restore Autumn").click();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Autumn" }).click();
  await expect(file).toContainText("# mine");
});

test("a study's form keeps the text's comments and mistakes", async ({ bench, page }) => {
  await page.goto("./#/studies/new");
  const file = page.getByRole("textbox", { name: "Study file" });
  const seeds = page.getByLabel("Seeds for each point");
  const text = "# Why\nformat = 1\nscript = 'read 0'\nseeds = 2 # few\n";
  await bench.button("Text").click();
  await file.fill(`${text}oops`);
  await bench.title.fill("Lost?");
  await bench.button("Form").click();
  await expect(seeds).toBeDisabled();
  await bench.button("Mend it").click();
  await expect(file).toHaveValue(`${text}oops`);
  await file.fill(text);
  await bench.button("Form").click();
  await expect(seeds).toHaveValue("2");
  await seeds.selectOption("3");
  await page.reload();
  expect(await bench.download("Save study")).toBe(text.replace("2", "3"));
  await bench.button("Undo").click();
  await expect(seeds).toHaveValue("2");
});

test("a lesson's place and score are there in another tab", async ({ bench, page, context }) => {
  await page.goto("./#/lessons");
  await page.getByRole("link", { name: /^Start/ }).click();
  const choices = page.getByRole("group", { name: "Your prediction" }).getByRole("button");
  await expect(bench.button("Start")).toBeVisible();
  while ((await choices.count()) === 0) await page.locator(".guide-onward button").last().click();
  await choices.first().click();
  await expect(page.getByRole("status", { name: "Answer" })).toContainText("The run gives");
  await page.getByRole("link", { name: /^All lessons/ }).click();

  const tab = await context.newPage();
  await tab.goto("./#/lessons");
  await tab.getByRole("link", { name: /^Continue/ }).click();
  await expect(tab.locator(".choices [aria-pressed=true]")).toHaveCount(1);
  await tab.goto(tab.url().replace(/at=[^&]*/, "at=end"));
  await expect(tab.getByRole("heading", { name: /You predicted \d of 1/ })).toBeVisible();
  await tab.getByRole("link", { name: /^All lessons/ }).click();
  await expect(tab.getByText(/Done, \d of 1/)).toBeVisible();
});
