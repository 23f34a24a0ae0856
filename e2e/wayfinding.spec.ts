// What a page says of itself, and where it leaves the reader.
import { expect } from "@playwright/test";
import { test } from "./workbench.ts";

test("Compare parts at stale reads inside a workload, and its link keeps the table's choices", async ({
  bench,
  page,
}) => {
  await bench.open();
  const rollback = 'write 0 "a"\nflush all\ncapture old memory\nwrite 0 "b"\nflush all';
  const workload = "workload sequential count=8 writes=0% footprint=128";
  await bench.openScenario(
    "Mine",
    `${rollback}\nreplay old\n${workload}`,
    'memory.protection = "none"',
  );
  await bench.button("Compare this scenario").click();
  await expect(
    page
      .getByRole("row", { name: /workload sequential/ })
      .getByRole("cell")
      .first(),
  ).toHaveText("stale");
  await expect(bench.button("Outcomes part at line 7")).toBeVisible();
  await page.getByLabel("Ratios to").selectOption("B");
  await page.getByLabel("Show equal ones too").check();
  const link = await bench.share();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByLabel("Ratios to")).toHaveValue("1");
  await expect(page.getByLabel("Show equal ones too")).toBeChecked();
});

test("a new study runs on the classroom, and its point opens at the charted time", async ({
  bench,
  page,
}) => {
  await page.goto("./#/studies/new");
  await page.getByLabel("Machine", { exact: true }).selectOption("classroom");
  await expect(page.getByLabel("LLC size", { exact: true })).toHaveCount(0);
  const point = page.getByRole("group", { name: /^Chart: / }).getByRole("link", { name: /µs/ });
  const charted = Number(/([\d.]+) µs/.exec((await point.getAttribute("aria-label"))!)![1]);
  await point.press("Enter");
  await bench.expectEnd();
  const told = /ends after ([\d.]+) µs/.exec(await bench.caption.innerText())![1];
  expect(Number(told) / charted).toBeCloseTo(1, 2);
});

test("a question added with the form's defaults reaches students with choices, by Share", async ({
  bench,
  page,
}) => {
  await page.goto("./#/lessons");
  await bench.button("Write a lesson").click();
  await expect(bench.title).toHaveValue("My lesson");
  await bench.openScenario("Typed", 'ask "What?"\nflush all');
  await expect(page.getByRole("status", { name: "Script warning" })).toContainText("no choices");
  await bench.openScenario("Mine", 'write 0 "a"\nsay Now read.\nread 0');
  await expect.poll(() => bench.steps()).toBeGreaterThan(3);
  await bench.choose("Lesson", "Question…");
  await page.getByRole("dialog").getByLabel("Question").fill("What is read?");
  await bench.button("Add").click();
  await expect(bench.script).toContainText('ask "What is read?"read 0');
  const link = await bench.share();
  expect(link).toContain("#/lessons?");
  await page.goto(link.replace("&s=", "&at=3&s="));
  await expect(
    page.getByRole("group", { name: "Your prediction" }).getByRole("button"),
  ).toHaveCount(4);
});

test("Horus's scheme and its worst case are reached by clicks", async ({ bench, page }) => {
  await bench.open();
  await bench.openScenario("Mine", "read 0", 'cache.llc.size = "64 KiB"\ncache.levels = 1');
  await bench.setting("Preset").selectOption("horus");
  await page
    .getByRole("group", { name: "The preset's own schemes" })
    .getByRole("button")
    .first()
    .click();
  await expect(bench.setting("On power loss")).toHaveValue("horus-slm");
  await bench.tryButton("More…").click();
  await bench.button("Add and run").click();
  await expect(bench.script).toContainText("fill sparse");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 720 } });

  test("a link opens at the top, and Back returns to where the reader was", async ({
    bench,
    page,
  }) => {
    const scrolled = () => page.evaluate(() => Math.round(scrollY));
    await page.goto("./#/compare/matrix");
    const cell = page.getByRole("cell").getByRole("link").last();
    await cell.scrollIntoViewIfNeeded();
    await cell.hover();
    const left = await scrolled();
    expect(left).toBeGreaterThan(500);
    await cell.click();
    await expect(bench.script).toBeVisible();
    expect(await scrolled()).toBe(0);
    await page.goBack();
    await expect(cell).toBeVisible();
    await expect.poll(scrolled).toBe(left);
  });

  test("an error leaves the menus free, and goes with its cause", async ({ bench, page }) => {
    await bench.open();
    const error = bench.notices.getByRole("alert");
    for (const mend of [
      () => bench.openScenario("Mended", "read 0"),
      () => page.getByRole("link", { name: "Papers" }).click(),
    ]) {
      await bench.openFile("bad.toml", "format = 1\nscrpit = 'read 0'");
      await expect(error).toContainText("scrpit");
      await expect(error).not.toContainText("`");
      const header = (await page.getByRole("banner").boundingBox())!;
      expect((await error.boundingBox())!.y).toBeGreaterThanOrEqual(header.y + header.height);
      await mend();
      await expect(error).toHaveCount(0);
    }
  });
});
