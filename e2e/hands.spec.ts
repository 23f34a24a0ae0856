import { expect } from "@playwright/test";
import { expectAccessible, test, type Workbench } from "./workbench.ts";

const SAVED = 'write 0x40 "balance=100"\nflush all\n';
const place = (bench: Workbench, key: string) => bench.stage.locator(`[data-place="${key}"]`);
const flips = async (bench: Workbench) => (await bench.script.innerText()).match(/tamper/g)?.length;

async function openAtEnd(bench: Workbench, script: string, set = "") {
  await bench.open();
  await bench.openScenario("By hand", script, set);
  await bench.goToEnd();
}

test("a flip behind the cache says so, survives a double click and Space, and gets its flush", async ({
  bench,
  page,
}) => {
  await openAtEnd(bench, `${SAVED}read 0x40`);
  await place(bench, "data:1").click();
  await bench.details.getByRole("button", { name: /^Flip/ }).dblclick();
  await expect(page.getByRole("status", { name: "Hint" })).toContainText("last-level cache");
  await bench.details.getByRole("button", { name: /^Flip/ }).press("Space");
  await expect(bench.notices).toContainText("just flipped");
  expect(await flips(bench)).toBe(1);
  await bench.button("Flush first, then read").click();
  await expect(bench.outcome).toContainText("Alarm");
});

test("the close-up works by key: its values say where they came from, and a byte flips", async ({
  bench,
  page,
}) => {
  await openAtEnd(bench, `${SAVED}read 0x40`, 'memory.protection = "ctr"');
  await bench.slider.press("ArrowLeft");
  const plate = bench.stage.locator(".plate");
  await plate.focus();
  await page.keyboard.press("ArrowRight");
  await expect(bench.stage.locator(".stage-origin")).toContainText("address");
  await expectAccessible(page);
  await bench.button(/^Flip a bit of byte 8,/).press("Enter");
  await expect(bench.caption).toContainText("“balance=900”");
  const picture = await bench.download("SVG", "Present");
  expect(picture).toMatch(/>pad<.*>ciphertext<.*>plaintext</s);
  expect(picture).not.toContain("var(--");
  await page.keyboard.press("c");
  await expect(place(bench, "data:1")).toHaveAccessibleName(/tampered/);
});

test("a typed message is written, and a capture that is dragged back is replayed", async ({
  bench,
  page,
}) => {
  await openAtEnd(bench, `${SAVED}capture old memory`, 'memory.protection = "ctr"');
  await place(bench, "data:1").click();
  await bench.details.getByPlaceholder("Type a message").fill("balance=5");
  await page.keyboard.press("Enter");
  await expect(bench.script).toContainText('write 0x40 "balance=5"');
  await bench.goToEnd();
  await place(bench, "attacker:0").dragTo(place(bench, "data:1"));
  await expect(bench.script).toContainText("replay old");
});

test("the stage zooms to more detail, pans, and follows again", async ({ bench, page }) => {
  await openAtEnd(bench, SAVED);
  const window = bench.stage.locator(".stage-window");
  await expect(place(bench, "data:9")).toHaveCount(0);
  await place(bench, "data:1").hover();
  await page.mouse.wheel(0, -400);
  await page.keyboard.press("z");
  await expect(place(bench, "data:9")).toHaveCount(1);
  const before = await window.getAttribute("transform");
  await page.mouse.down();
  await page.mouse.move(700, 450, { steps: 3 });
  await page.mouse.up();
  await expect(window).not.toHaveAttribute("transform", before);
  await page.keyboard.press("0");
  await expect(place(bench, "data:9")).toHaveCount(0);
});
