import { expect } from "@playwright/test";
import { Student } from "./lessons.ts";
import { expectAccessible, test } from "./workbench.ts";

test("the home page paints without the core, and its figure is a real run", async ({
  bench,
  page,
}) => {
  let letThrough;
  const gate = new Promise((resolve) => (letThrough = resolve));
  await page.route("**/*.wasm", (route) => gate.then(() => route.continue()));
  await page.goto("./");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("hostile");
  await expect(page.getByRole("link", { name: "Ask what if" })).toBeVisible();
  letThrough();

  await expect(bench.caption).toContainText("“balance=900”");
  await page.getByLabel("Your message").fill('pay "A" 1$');
  await expect(bench.caption).toContainText('pay "A" 9$');
  await bench.button(/^Flip a bit of byte 0,/).dblclick();
  await expect(bench.caption).toContainText('xay "A" 9$');
  await page.getByLabel("Protect it with a MAC").check();
  await expect(bench.caption).toContainText("alarm");
  await expect(page.locator(".plate")).toContainText("≠");
  await expectAccessible(page);
});

test("a returning user's work is one click from the home page", async ({ bench, page }) => {
  await bench.open();
  await bench.script.fill('write 0 "mine"');
  await bench.title.fill("My own");
  await page.getByRole("link", { name: "Offchip" }).click();
  await page.getByRole("link", { name: "My own" }).click();
  await expect(bench.script).toContainText("mine");
});

test("a student attacks a lesson's picture, comes back, and tries a question again", async ({
  bench,
  page,
}) => {
  const student = new Student(page);
  await page.goto("./");
  await page.getByRole("link", { name: "Take the course" }).click();
  await page.getByRole("link", { name: "Encryption does not stop a flipped bit" }).first().click();
  await student.reachQuestion();
  await student.choices.first().click();
  await student.onward.click();
  await expect(student.answer).toContainText("Not this time");

  await bench.button(/^Flip a bit of byte 9,/).click();
  await expect(bench.caption).toContainText("“balance=980”");
  await bench.button("Back to the lesson").click();
  await expect(bench.caption).toContainText("“balance=900”");

  await bench.button("Try again").click();
  await student.choices.filter({ hasText: "Wrong data" }).click();
  await student.onward.click();
  await expect(student.answer).toContainText("You were right");
});
