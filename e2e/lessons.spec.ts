import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { LESSON_NAMES, Student } from "./lessons.ts";
import { expectAccessible, test } from "./workbench.ts";

test("every lesson plays to its end, with an answer to each question", async ({ bench }) => {
  test.setTimeout(300_000);
  const student = new Student(bench.page);
  for (const name of LESSON_NAMES) {
    await test.step(name, async () => {
      const file = readFileSync(`scenarios/lessons/${name}.toml`, "utf8");
      await student.open(name);
      await student.finish();
      await expect(student.summary.getByRole("listitem")).toHaveCount(
        file.match(/^ask /gm)!.length,
      );
    });
  }
  await bench.page.goto("./#/lessons");
  await expect(bench.page.getByText("Done", { exact: true })).toHaveCount(LESSON_NAMES.length);
});

test("the run answers a question, and answers it otherwise in a variant", async ({ bench }) => {
  const { page } = bench;
  const student = new Student(page);
  await student.open("rollback-beats-mac");
  await student.reachQuestion();
  await expect(page.locator("[data-role=highlight]")).toHaveCount(1);
  await student.choices.filter({ hasText: "An alarm" }).click();
  await expect(student.answer).toHaveText("Now watch the machine decide.");
  await student.onward.click();
  await expect(student.answer).toHaveText("Not this time. The run gives: old data, with no alarm.");
  await student.finish();
  await expect(student.summary).toContainText("You predicted 0 of 1");

  const variant = page.getByRole("row", { name: "With a tree" });
  await expect(variant).toContainText("An alarm");
  await variant.getByRole("link").click();
  await expect(student.guide).toContainText("Variant: With a tree");
  await student.reachQuestion();
  await page.keyboard.press("4");
  await page.keyboard.press("ArrowRight");
  await expect(student.answer).toHaveText("You were right. The run gives: an alarm.");

  await page.goBack();
  await expect(student.summary).toContainText("You predicted 0 of 1");
  await page.goForward();
  await expect(student.guide).toContainText("Variant: With a tree");
});

test("a scene plays by itself, and waits at its end", async ({ bench }) => {
  const student = new Student(bench.page);
  await student.open("flipped-bit");
  await student.onward.click();
  await expect(student.onward).toHaveText("Skip ahead");
  await expect(student.onward).toHaveText("Next");
  await expect(student.narration).toContainText("saves a balance");
  await expect(bench.page.getByRole("region", { name: "Steps" })).toContainText(
    "written to memory",
  );
});

test("a lesson goes to the workbench, is changed, shared briefly, and leads back", async ({
  bench,
}) => {
  const { page } = bench;
  const student = new Student(page);
  await student.open("cross-domain-replay");
  await student.reachQuestion();
  const question = await student.narration.textContent();
  await page.getByRole("link", { name: "Open in the workbench" }).first().click();
  await expect(bench.script).toContainText("peek 0x100");
  await bench.tryButton("Read").click();
  await bench.button("Add and run").click();
  const file = await bench.download("Save scenario");
  const link = await bench.share();
  expect(link.length).toBeLessThan(1000);

  await page.getByRole("link", { name: "Back to lesson" }).click();
  await expect(student.narration).toHaveText(question!);
  await bench.open(link);
  expect(await bench.download("Save scenario")).toBe(file);
});

test("a lecturer writes a lesson in the page, and a student takes it by link", async ({
  bench,
}) => {
  const { page } = bench;
  await page.goto("./#/lessons");
  await bench.button("Write a lesson").click();
  await expect(bench.title).toHaveValue("My lesson");
  await bench.openScenario("Misspelt", "say Look.\nshow lcc\nread 0");
  const warning = page.getByRole("status", { name: "Script warning" });
  await expect(warning).toContainText(/line 2.*no part lcc.*It has .*llc/);
  await bench.openScenario("Mine", 'write 0 "a"\nflush 0\nread 0', 'memory.protection = "none"');
  const dialog = page.getByRole("dialog");
  await bench.choose("Lesson", "Question…");
  await dialog.getByLabel("Question").fill('How many "reads" <b>now</b>?');
  await dialog.getByLabel("Answer").selectOption("memory.reads");
  await dialog.getByLabel("Place").selectOption("At the end");
  await bench.button("Add").click();
  await expect(dialog.getByRole("alert")).toContainText("nothing runs that could answer");
  await dialog.getByLabel("Place").selectOption("3");
  await expectAccessible(page);
  await bench.button("Add").click();
  await bench.choose("Lesson", "Narration…");
  await dialog.getByLabel("Words").fill("The cache takes the write.");
  await dialog.getByLabel("Place").selectOption("1");
  await dialog.getByLabel("llc").check();
  await bench.button("Add").click();
  await bench.loaded();
  await expect(warning).toHaveCount(0);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await bench.choose("Lesson", "Copy the lesson's link");
  await expect(bench.notices).toContainText("Link copied");

  const student = new Student(await page.context().newPage());
  await student.page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await student.onward.click();
  await expect(student.narration).toHaveText("The cache takes the write.");
  await expect(student.page.locator("[data-role=highlight]")).toHaveCount(1);
  await student.reachQuestion();
  await expect(student.narration).toContainText('How many "reads" <b>now</b>?');
  await student.finish();
  // Unprotected memory serves one miss with one read.
  await expect(student.summary.getByRole("listitem").locator("strong")).toHaveText("1");
});

test("a link to no lesson, or one cut short, says so", async ({ bench }) => {
  await bench.page.goto("./#/lessons/nothing");
  await expect(bench.page.getByRole("alert")).toContainText("no lesson called “nothing”");
  await bench.page.goto("./#/lessons?n=90&s=abc");
  await expect(bench.page.getByRole("alert")).toContainText("cut short");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the course's pages pass axe in the ${colorScheme} theme`, async ({ bench }) => {
    const { page } = bench;
    const student = new Student(page);
    await page.emulateMedia({ colorScheme });
    await page.goto("./#/lessons");
    await expect(page.getByRole("listitem").first()).toContainText(/\d min/);
    await expectAccessible(page);
    await student.open("mac-catches-flip");
    await student.onward.click();
    await student.narration.getByRole("button", { name: "MAC" }).click();
    await expect(page.getByRole("dialog", { name: "MAC" })).toContainText("secret key");
    await page.getByRole("link", { name: "Open the glossary" }).click();
    await expect(page.locator("#term-mac")).toBeFocused();
    await expectAccessible(page);
    await page.goBack();
    await expect(student.narration).toContainText("stored with a MAC");
    await student.reachQuestion();
    await student.choices.first().click();
    await student.onward.click();
    await expect(student.answer).toContainText("Not this time");
    await expectAccessible(page);
    await student.finish();
    await expect(page.getByRole("table")).toHaveAttribute("aria-busy", "false");
    await expectAccessible(page);
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });

  test("a lesson is taken by touch, and nothing spills sideways", async ({ bench }) => {
    const { page } = bench;
    const student = new Student(page);
    const width = () => page.evaluate(() => document.documentElement.scrollWidth);
    await page.goto("./#/lessons");
    await page.getByRole("heading", { name: "A tree stops the rollback" }).getByRole("link").tap();
    await student.reachQuestion(() => student.onward.tap());
    await expect(student.choices.last()).toBeInViewport({ ratio: 1 });
    await expect(student.onward).toBeInViewport({ ratio: 1 });
    await student.choices.last().tap();
    await student.onward.tap();
    await expect(student.answer).toContainText("You were right");
    expect(await width()).toBe(390);
    await expectAccessible(page);
    await student.finish();
    await expect(page.getByRole("link", { name: "No protection" })).toBeVisible();
    expect(await width()).toBe(390);
  });

  test("a storage lesson fits the screen", async ({ bench, page }) => {
    for (const name of ["d-shield-intercepts", "stolen-drive"]) {
      await page.goto(`./#/lessons/${name}?step=8`);
      await bench.expectStep(8);
      for (const part of [bench.stage, bench.caption])
        await expect(part).toBeInViewport({ ratio: 0.99 });
      expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(760);
    }
  });
});
