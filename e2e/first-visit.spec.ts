import { expect } from "@playwright/test";
import { test } from "./workbench.ts";

/** The panels, the editor, the menus, the engines' parts and the fonts. */
const LATER_FILES = /(Panel|Editor|Menu|menus|Timeline|registry)-|woff2$/;

for (const viewport of [
  { width: 1280, height: 720 },
  { width: 390, height: 760 },
]) {
  test(`at ${viewport.width} pixels the example plays before the rest arrives, and then nothing moves`, async ({
    bench,
    page,
  }) => {
    await page.setViewportSize(viewport);
    let letThrough;
    const gate = new Promise((resolve) => (letThrough = resolve));
    await page.route(
      ({ pathname }) => LATER_FILES.test(pathname),
      (route) => gate.then(() => route.continue()),
    );
    await page.goto("./#/workbench");
    await bench.loaded();
    await page.keyboard.press("a");
    await expect(bench.stage).toContainText("≠");
    await expect(bench.button("File")).toBeDisabled();
    const box = await bench.stage.boundingBox();

    letThrough();
    await expect(bench.script).toBeVisible();
    await expect(page.getByRole("img", { name: /^Timeline/ })).toBeVisible();
    for (const menu of ["File", "Jump", "Theme"]) await expect(bench.button(menu)).toBeEnabled();
    await page.waitForFunction(() =>
      [...document.fonts].some(
        ({ family, status }) => /Inter Var/.test(family) && status === "loaded",
      ),
    );
    expect(await bench.stage.boundingBox()).toEqual(box);
  });
}
