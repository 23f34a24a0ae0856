// Whatever a user or a file says stays text: in the page, in a saved picture and in a sheet.
import { expect, type Page } from "@playwright/test";
import Papa from "papaparse";
import { test } from "./workbench.ts";

const TAG = "<u>&amp;";
const FORMULA = `=1+1,${TAG}`;

/** Markup that was obeyed would have made an element, which the product itself never makes. */
const expectNoMarkup = (page: Page) => expect(page.locator("u")).toHaveCount(0);

/** An SVG file as a strict XML parser reads it. */
async function wordsIn(page: Page, svg: string) {
  const { strays, words } = await page.evaluate((svg) => {
    const file = new DOMParser().parseFromString(svg, "image/svg+xml");
    const words = [...file.querySelectorAll("title, desc, text")].map((mark) => mark.textContent);
    return { strays: file.querySelectorAll("u, parsererror").length, words };
  }, svg);
  expect(strays).toBe(0);
  return words;
}

test("a title, narration, data and a trace stay text", async ({ bench, page }) => {
  await bench.open();
  await bench.openScenario(
    TAG,
    `write 0 "${TAG}"\nflush 0\nsay ${TAG}`,
    'memory.protection = "none"',
  );
  await bench.goToEnd();
  await page.keyboard.press("ArrowLeft");
  await expect(bench.caption).toHaveText(TAG);
  await expect(page).toHaveTitle(`${TAG} · Offchip`);
  await bench.stage.locator('[data-place="data:0"]').click();
  await expect(bench.details).toContainText(TAG);
  await expectNoMarkup(page);
  const words = await wordsIn(page, await bench.download("Save the stage as SVG", "Present"));
  expect(words.filter((text) => text.includes(TAG)).length).toBeGreaterThanOrEqual(3);

  await bench.openFile(`${TAG}.csv`, "who,address,what\n<u>a,64,load\nb,128,store\n");
  const dialog = page.getByRole("dialog", { name: `${TAG}.csv` });
  await bench.button("Map the columns").click();
  await expect(dialog.getByRole("cell", { name: "<u>a" })).toBeVisible();
  await expectNoMarkup(page);
});

test("a study's names stay text in its chart, and are no formula in its sheet", async ({
  bench,
  page,
}) => {
  await page.goto("./#/studies/new");
  await bench.button("Text").click();
  await page.getByRole("textbox", { name: "Study file" }).fill(`format = 1
title = "${TAG}\\u0007"
script = "read 0"
axis = { name = "@${TAG}", values = [{ label = "${FORMULA}" }, { label = "Plain" }] }`);
  await expect(page.getByRole("status", { name: "Progress" })).toContainText("Finished");
  await expect(page.getByRole("group", { name: /^Chart: / })).toContainText(FORMULA);
  await expectNoMarkup(page);

  const words = await wordsIn(page, await bench.download("SVG", "Export"));
  expect(words).toEqual(expect.arrayContaining([`${TAG}\ufffd`, `@${TAG}`, FORMULA]));
  const { data } = Papa.parse<string[]>((await bench.download("CSV", "Export")).trim());
  expect(data.map(([first]) => first)).toEqual([`'@${TAG}`, `'${FORMULA}`, "Plain"]);
});
