import { expect, type Locator } from "@playwright/test";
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

test("an edited comparison is saved once, through a reload, and opens side by side", async ({
  bench,
  page,
}) => {
  const retitle = async (title: string) => {
    await bench.button("Script").click();
    await bench.title.fill(title);
    await bench.button("Run").click();
    await expect(page).toHaveTitle(new RegExp(title));
    await expect(page).toHaveURL(/compare\?/);
  };
  await page.goto("./#/compare/cost");
  await retitle("Draft");
  await page.reload();
  await retitle("Mine");
  await page.goto("./#/compare");
  const saved = page.getByRole("region", { name: "Your comparisons" }).getByRole("link");
  await expect(saved).toHaveText(["Mine"]);
  await saved.click();
  await expect(page.getByRole("region", { name: "Variant B" })).toBeVisible();
  await expect(page).toHaveTitle(/Mine/);
});

test("a dropped file never lands in an assignment's text, nor takes the site's place", async ({
  bench,
  page,
}) => {
  const drop = (target: Locator, name: string, text: string) =>
    target.evaluate(
      (element, [name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        return element.dispatchEvent(
          new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
        );
      },
      [name, text],
    );
  await page.goto("./");
  expect(await drop(page.getByRole("heading", { level: 1 }), "a.txt", "0x40 R")).toBe(false);
  await expect(bench.notices).toContainText("This page opens no files");

  await page.goto("./#/homework/write");
  const file = page.getByRole("textbox", { name: "Assignment file" });
  await drop(file, "marks.csv", "id,link\nkl7,-\n");
  await expect(page.getByRole("dialog", { name: "Marks" })).toContainText("missing: 1");
  await page.keyboard.press("Escape");
  await expect(file).not.toContainText("kl7");
  await drop(file, "other.toml", "# another draft");
  await expect(file).toHaveText("# another draft");
});

test("the link to hand in follows work that is done in another tab", async ({
  bench,
  page,
  context,
}) => {
  await page.goto("./#/homework/bank");
  await page.getByLabel("Your student id").fill("kl7");
  await bench.button("Start").click();
  await bench.button("Hand in").click();
  const link = page.getByRole("textbox", { name: "Link", exact: true });
  const before = await link.inputValue();
  const other = await context.newPage();
  await other.goto("./#/homework/bank");
  await other.getByRole("button", { name: "Start", exact: true }).click();
  await other.locator(".script-gap").last().click();
  await other.keyboard.insertText("tamper data 0x40");
  await expect(link).not.toHaveValue(before);
});
