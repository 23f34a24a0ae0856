import { expect, test } from "@playwright/test";
import { ENGINES } from "./engines.ts";

/** For each cell with a name and a value, how far their middle lies from where it was placed. */
function offCentre() {
  return [...document.querySelectorAll<SVGTextElement>(".stage text:has(tspan)")].map((text) => {
    const [name, value] = [text.firstElementChild, text.lastElementChild] as SVGTSpanElement[];
    const middles = [name, value].map((part) => {
      const { y, height } = part.getExtentOfChar(0);
      return y + height / 2;
    });
    const wanted = Number(text.getAttribute("y")) + Number(value.getAttribute("dy")) / 2;
    return Math.abs((middles[0] + middles[1]) / 2 - wanted);
  });
}

for (const [name, engine] of Object.entries(ENGINES)) {
  test(`in ${name}, a first visit runs, draws and shares`, async ({ baseURL }) => {
    test.skip(!engine.isInstalled, `${name} is not installed`);
    await engine.visit(new URL(baseURL), async (tab) => {
      const text = () => tab.evaluate(() => document.body.textContent);
      await tab.goto(baseURL);
      await expect.poll(text).toContain("“balance=900”");
      await tab.click('//a[normalize-space()="Workbench"]');
      await expect.poll(text).toMatch(/Step \d+ of [1-9]/);
      await tab.click('//button[@aria-label="Go to the end"]');
      await expect.poll(text).toContain("The script ends");

      await tab.click('//button[normalize-space()="Machine"]');
      await expect.poll(() => tab.evaluate(offCentre)).not.toEqual([]);
      expect(Math.max(...(await tab.evaluate(offCentre)))).toBeLessThan(1.5);

      await tab.click('//button[normalize-space()="Share"]');
      await expect.poll(text).toContain("Link copied.");
    });
  });
}

test("a browser that is too old is told which will do", async ({ page }) => {
  await page.addInitScript(() => (WebAssembly.validate = () => false));
  await page.goto("./#/workbench");
  await expect(page.getByRole("heading")).toHaveText("Offchip cannot run in this browser");
  await expect(page.getByRole("main")).toContainText("Firefox 121, Safari 16.4");
  await expect(page.getByRole("button")).toHaveCount(0);
});
