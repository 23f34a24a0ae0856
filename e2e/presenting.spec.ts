import { expect, type Page } from "@playwright/test";
import jsQR from "jsqr";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { Student } from "./lessons.ts";
import { expectAccessible, test, type Workbench } from "./workbench.ts";

const SCRIPT = 'write 0x40 "balance=100"\nflush all\ntamper data 0x40\nread 0x40';

async function openTampering(bench: Workbench, title = "Tampering") {
  await bench.open();
  await bench.openScenario(title, SCRIPT);
  await bench.expectStep(0);
}

/** A picture's pixels at a given width, as the browser draws them. */
function pixelsOf(page: Page, type: string, bytes: Buffer, width: number) {
  return page
    .evaluate(
      async ([address, width]) => {
        const image = Object.assign(new Image(), { src: address });
        await image.decode();
        const height = Math.round((width * image.height) / image.width);
        const context = new OffscreenCanvas(width, height).getContext("2d")!;
        context.imageSmoothingQuality = "high";
        context.drawImage(image, 0, 0, width, height);
        const { data } = context.getImageData(0, 0, width, height);
        return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
      },
      [`data:${type};base64,${bytes.toString("base64")}`, width] as const,
    )
    .then((text) => Buffer.from(text, "base64"));
}

test("a lecturer presents with a clicker, and comes back to the same work", async ({
  page,
  bench,
}) => {
  await openTampering(bench);
  await bench.setting("Memory").selectOption("ctr-mac");
  await bench.choose("Present", "Present full screen");
  await expect(bench.button("Stop presenting")).toBeVisible();
  await expect(bench.script).toBeHidden();
  await expect.poll(() => page.evaluate(() => document.fullscreenElement !== null)).toBe(true);

  for (const key of ["PageDown", "ArrowDown", "ArrowRight", "PageUp"])
    await page.keyboard.press(key);
  await bench.expectStep(2);
  await expectAccessible(page);
  await page.keyboard.press(".");
  await expect(page.getByRole("dialog", { name: /blank/ })).toBeVisible();
  await page.keyboard.press("PageDown");
  await expect(page.getByRole("dialog")).toBeHidden();
  await bench.expectStep(2);

  await page.keyboard.press("l");
  for (let line = 1; line <= 4; line++) await page.keyboard.press("PageDown");
  await expect(bench.outcome).toContainText("Alarm");

  await page.keyboard.press("Escape");
  await expect(bench.outcome).toContainText("Alarm");
  await bench.button("Undo").click();
  await expect(bench.setting("Memory")).toHaveValue("bmt");
  await expect.poll(() => page.evaluate(() => document.fullscreenElement)).toBeNull();
});

test("on small projectors every caption is large and on screen", async ({ page, bench }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await openTampering(bench);
  const link = (await bench.share()).replace("#", "?view=present#");
  await expect(bench.stage.getByRole("progressbar")).toBeHidden();
  const steps = await bench.steps();
  for (const size of [
    { width: 1280, height: 720 },
    { width: 1024, height: 768 },
  ]) {
    await page.setViewportSize(size);
    await page.goto("about:blank");
    await page.goto(link);
    await bench.expectStep(0);
    await page.keyboard.press("d");
    const misfits = await page.evaluate(async (steps) => {
      const found = [];
      for (let step = 1; step <= steps; step++) {
        dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
        while (!document.querySelector(`svg[data-step="${step}"]`)) await new Promise(setTimeout);
        const words = document.querySelector(".caption span")!;
        const { top, bottom } = words.getBoundingClientRect();
        const stage = document.querySelector(".stage")!.getBoundingClientRect();
        const type = parseFloat(getComputedStyle(words).fontSize);
        if (top < stage.bottom || bottom > innerHeight || type < 20) found.push(words.textContent);
      }
      return found;
    }, steps);
    expect(misfits).toEqual([]);
  }
});

test("the QR code holds the link to this step, and says when a link is too long", async ({
  page,
  bench,
}) => {
  await openTampering(bench);
  await bench.button("Next line").click();
  const link = await bench.share();
  await page.keyboard.press("p");
  await bench.button("QR code").click();
  const shot = await page.getByRole("img", { name: "QR code" }).screenshot();
  const pixels = await pixelsOf(page, "image/png", shot, 560);
  expect(jsQR(new Uint8ClampedArray(pixels), 560, pixels.length / 4 / 560)?.data).toBe(link);
  await expect(page.getByRole("dialog")).toContainText("Only this computer");
  await page.keyboard.press("PageDown");
  await bench.button("Stop presenting").click();

  const noise = Array.from({ length: 700 }, (_, index) => Math.sin(index).toString(36).slice(3));
  await bench.openScenario("Long", `# ${noise.join("")}\nread 0`);
  await bench.choose("Present", "Show a QR code");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("a QR code holds 2,953");
});

test("a saved stage looks as it does on screen, without the page's styles", async ({
  page,
  bench,
}) => {
  await page.emulateMedia({ colorScheme: "dark", reducedMotion: "reduce" });
  await openTampering(bench, "<b>&</b>");
  await bench.button("Go to the end").click();
  await expect(bench.outcome).toContainText("Alarm");
  // The file has a margin, where the page has other things.
  await page
    .locator(".stage-tools, .stage-key")
    .evaluateAll((all) => all.forEach(({ style }) => (style.opacity = "0")));
  const box = (await bench.stage.locator("svg[data-step]").boundingBox())!;
  const [width, height] = [Math.ceil(box.width + 16), Math.ceil(box.height + 16)];
  const clip = { x: box.x - 8, y: box.y - 8, width, height };
  const screen = await pixelsOf(page, "image/png", await page.screenshot({ clip }), 240);

  for (const [format, type] of [
    ["SVG", "image/svg+xml"],
    ["PNG", "image/png"],
  ]) {
    const download = page.waitForEvent("download");
    await bench.choose("Present", `Save the stage as ${format}`);
    const bytes = await readFile(await (await download).path());
    const saved = await pixelsOf(page, type!, bytes, 240);
    const unlike = saved.filter((byte, index) => Math.abs(byte - screen[index]!) > 48);
    expect(unlike.length / saved.length, format).toBeLessThan(0.01);
    expect(String(bytes)).toContain("#/workbench?");
    if (format !== "SVG") continue;
    expect(String(bytes)).toContain("<title>&lt;b&gt;&amp;&lt;/b&gt;</title>");
    expect(String(bytes).match(/data:font\/woff2/g)).toHaveLength(2);
    expect(String(bytes)).not.toMatch(/var\(|light-dark|color\(|class=/);
  }
});

/** Shows HTML on a course site of the test's own, and returns the frame that it embeds. */
async function onCourseSite(page: Page, html: string) {
  const server = createServer((_, response) => {
    response.writeHead(200, { "Content-Type": "text/html; charset=utf-8", Connection: "close" });
    response.end(
      `<!doctype html><title>Week 3</title><link rel="icon" href="data:,"><body style="width:860px">${html}`,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  server.close();
  return page.frameLocator("iframe");
}

async function copySnippet(bench: Workbench) {
  await bench.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await bench.choose("Present", "Embed in a page");
  await bench.button("Copy HTML").click();
  await expect(bench.button("Copied")).toBeVisible();
  return bench.page.evaluate(() => navigator.clipboard.readText());
}

test("the snippet embeds a scenario in another site, and leads back to the workbench", async ({
  page,
  bench,
}) => {
  await openTampering(bench);
  await bench.title.fill('"><script>');
  const frame = await onCourseSite(page, await copySnippet(bench));
  await expect(page.locator("iframe")).toHaveAttribute("title", '"><script>');
  await expect(frame.getByRole("status", { name: "Caption" })).toContainText("booted");
  await expect(frame.getByRole("navigation")).toHaveCount(0);
  await frame.getByRole("button", { name: "Go to the end" }).click();
  await expect(frame.getByRole("status", { name: "Outcome" })).toContainText("Alarm");
  await expect.poll(() => page.frames()[1]!.url()).toMatch(/at=end/);

  const opening = page.waitForEvent("popup");
  await frame.getByRole("link", { name: "Open in Offchip" }).click();
  const tab = await opening;
  await expect(tab.getByRole("textbox", { name: "Script" })).toContainText("tamper");
  await expect(tab.getByRole("status", { name: "Outcome" })).toContainText("Alarm");
});

test("a lesson is presented with its question, and embedded with it too", async ({
  page,
  bench,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("./#/lessons/tree-stops-rollback");
  await expect(bench.button("Start")).toBeVisible();
  await page.keyboard.press("p");
  await expect(bench.button("Stop presenting")).toBeVisible();
  const choices = page.getByRole("group", { name: "Your prediction" });
  await new Student(page).reachQuestion(() => page.keyboard.press("ArrowDown"));
  await expect(choices).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("Escape");

  await bench.choose("Present", "Embed in a page");
  await page.getByLabel("Start at this step").check();
  const frame = await onCourseSite(
    page,
    await page.getByLabel("HTML for a course page").inputValue(),
  );
  await frame.getByRole("group", { name: "Your prediction" }).getByRole("button").first().click();
  await frame.getByRole("button", { name: "Skip ahead" }).click();
  await expect(frame.getByRole("status", { name: "Answer" })).toContainText("The run gives");
});
