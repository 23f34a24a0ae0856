import { expect } from "@playwright/test";
import { test, type Workbench } from "./workbench.ts";

const TAMPER = 'write 0x40 "balance=100"\nflush all\ntamper data 0x40\nread 0x40';

const place = (bench: Workbench, key: string) => bench.stage.locator(`[data-place="${key}"]`);

async function openAtEnd(bench: Workbench, set = "") {
  await bench.open();
  await bench.openScenario("A flipped bit", TAMPER, set);
  await bench.goToEnd();
  await expect(place(bench, "data:1")).toHaveAccessibleName(/tampered/);
}

test("a failed check shows two values that differ", async ({ bench }) => {
  await openAtEnd(bench);
  const values = bench.stage.locator(".stage-alarm-value", { hasText: /[0-9a-f]{7}/ });
  await expect(values).toHaveCount(2);
  expect(new Set(await values.allTextContents()).size).toBe(2);
  await expect(bench.stage.locator('[data-sign="failed"]').first()).toBeVisible();
});

test("the stage is one tab stop, and keys reach its blocks", async ({ bench, page }) => {
  await openAtEnd(bench);
  const step = await bench.step();
  const stop = bench.stage.locator('svg [tabindex="0"]');
  await expect(stop).toHaveCount(1);
  await stop.focus();
  for (const key of ["Home", "PageDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(place(bench, "llc:0")).toBeFocused();
  await expect(place(bench, "llc:0")).toHaveAttribute("aria-pressed", "true");
  expect(await bench.step()).toBe(step);
});

test("a click selects a block and leaves the arrow keys to the player", async ({ bench, page }) => {
  await openAtEnd(bench);
  const step = await bench.step();
  await place(bench, "counter:3").click();
  await expect(place(bench, "counter:3")).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowLeft");
  await bench.expectStep(step - 1);
});

test("a block travels, unless motion is reduced", async ({ bench, page }) => {
  await openAtEnd(bench);
  await bench.showEveryStepOfTheMachine();
  await page.evaluate(() => {
    const { animate } = Element.prototype;
    Element.prototype.animate = function (...options) {
      if (this.closest(".stage-trail")) document.body.dataset.travelled = "yes";
      return animate.apply(this, options);
    };
  });
  const stepBackToTrail = async () => {
    do {
      const step = await bench.step();
      await bench.slider.press("ArrowLeft");
      await bench.expectStep(step - 1);
    } while ((await bench.stage.locator(".stage-trail").count()) === 0);
  };
  await page.emulateMedia({ reducedMotion: "reduce" });
  await stepBackToTrail();
  await expect(page.locator("body")).not.toHaveAttribute("data-travelled");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await stepBackToTrail();
  await expect(page.locator("body")).toHaveAttribute("data-travelled");
});
