import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { expectAccessible, test, type Workbench } from "./workbench.ts";

const progress = (page: Page) => page.getByRole("status", { name: "Progress" });
const points = (page: Page) => page.getByRole("group", { name: /^Chart: / }).getByRole("link");

async function pick(bench: Workbench, button: string, query: string) {
  await bench.button(button).click();
  await bench.page.getByRole("searchbox").fill(query);
  await bench.page.keyboard.press("Enter");
}

async function exported(bench: Workbench, item: string) {
  const download = bench.page.waitForEvent("download");
  await bench.choose("Export", item);
  return readFileSync(await (await download).path());
}

async function write(bench: Workbench, text: string) {
  await bench.page.goto("./#/studies/new");
  await bench.button("Text").click();
  await bench.page.getByRole("textbox", { name: "Study file" }).fill(`format = 1\n${text}`);
}

test("a two-axis study is built, exported as the command line does, and a point opened", async ({
  bench,
  page,
}, info) => {
  await bench.open();
  await bench.openScenario("Mine", "workload uniform count=300");
  await bench.button("Sweep this scenario").click();
  await pick(bench, "Add an axis", "cache.llc.size");
  await page.getByRole("textbox", { name: "Values" }).fill("256 B to 1 KiB times 2");
  await pick(bench, "Add an axis", "memory.tree.update");
  await pick(bench, "Add to the baseline", "memory.protection");
  await page.reload();
  await expect(progress(page)).toHaveText("Finished 12 runs");
  await expect(points(page)).toHaveCount(6);

  const csv = (await exported(bench, "CSV")).toString();
  const link = await bench.share();
  const sweep = (out: string, ...args: string[]) =>
    execFileSync(
      process.execPath,
      ["dist/node/offchip.js", "sweep", link, "--out", info.outputPath(out), ...args],
      { encoding: "utf8", stdio: "pipe" },
    );
  expect(sweep("whole", "--csv")).toBe(csv);
  for (const shard of ["1/2", "2/2"]) sweep("parts", "--shard", shard);
  expect(sweep("parts", "--merge", "--csv")).toBe(csv);

  const svg = await exported(bench, "SVG");
  expect(svg.toString()).toBe(readFileSync(info.outputPath("whole/figure.svg"), "utf8"));
  const png = await exported(bench, "PNG");
  expect(png.toString("latin1")).toMatch(/^.PNG.*Offchip \d.*memory\.tree\.update/s);
  const width = await page.evaluate(
    async (bytes) => (await createImageBitmap(new Blob([Uint8Array.from(bytes)]))).width,
    [...png],
  );
  expect(width).toBe(2080);

  await points(page).first().focus();
  for (const key of ["ArrowRight", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(bench.title).toHaveValue(/^Mine: .*512 B, Lazy/);
  await page.goBack();
  await expect(points(page)).toHaveCount(6);

  await bench.button("Remove the axis LLC size").click();
  await expect(points(page)).toHaveCount(2);
  await bench.openFile("figure.svg", svg);
  await expect(points(page)).toHaveCount(6);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
});

test("points are drawn as they arrive, a refusal has its reason, and the rest can be cancelled", async ({
  bench,
  page,
}) => {
  await write(
    bench,
    `script = "workload uniform"\n[[axis]]\nsetting = "workload.count"\nvalues = [0, 10, 1000000000000]`,
  );
  await expect(progress(page)).toHaveText("2 of 3 runs");
  await expect(points(page)).toHaveCount(2);
  await expect(page.getByRole("region", { name: "Results" })).toContainText("lower limit is 1");
  await bench.button("Cancel").click();
  await expect(bench.button("Run")).toBeVisible();
  await expect(points(page)).toHaveCount(2);
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a trace that a study lacks can be added to it", async ({ bench, page }) => {
  await write(
    bench,
    `script = "trace mine.txt"\naxis = { setting = "cache.llc.ways", values = [1, 2] }`,
  );
  const results = page.getByRole("region", { name: "Results" });
  await expect(results).toContainText("does not have the trace");
  const chooser = page.waitForEvent("filechooser");
  await bench.choose("File", "Add a trace");
  await (
    await chooser
  ).setFiles({ name: "mine.txt", mimeType: "text/plain", buffer: Buffer.from("0x40 R\n0x80 W\n") });
  await expect(points(page).last()).toHaveAccessibleName(/2, Time: [\d.,]+ .s$/);
  await expect(results).not.toContainText("does not have the trace");
});

test("a mistake in the text is placed, and survives a reload", async ({ bench, page }) => {
  await write(bench, "[chart]\nkind = 'pie'");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("line 3");
  await bench.button("Text").click();
  await expect(page.getByRole("textbox", { name: "Study file" })).toHaveValue(/pie/);
});

test("a paper's page computes every claim, and explains a miss", async ({ bench, page }) => {
  await page.goto("./#/papers");
  await page.getByRole("link", { name: /TME/ }).click();
  await expect(progress(page)).toContainText("Finished", { timeout: 60_000 });
  const shown = page.getByRole("list", { name: "Claims" }).getByRole("listitem");
  await expect(shown.filter({ hasText: /^\s*holds, calibrated/ }).first()).toContainText(
    /Ours [\d.]+%.*Range[\d.]+% to [\d.]+%/,
  );
  await expect(shown.filter({ hasText: /^\s*misses/ }).first()).toContainText("Why:");
  await expect(shown.filter({ hasText: /^\s*(waiting|no value)/ })).toHaveCount(0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
  await bench.button("Open as a study").first().click();
  await expect(page.getByRole("region", { name: "Axes" }).getByRole("group").first()).toBeVisible();
  await expect(progress(page)).toContainText("Finished");
});
