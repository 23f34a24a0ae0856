import { expect, type Page } from "@playwright/test";
import { expectAccessible, test, Workbench } from "./workbench.ts";

const reads = (count: number) =>
  Array.from({ length: count }, (_, at) => `0x${(at * 64).toString(16)} R\n`).join("");
const BLOCKS = "0,8,1024,r,0.5\n0,16,512,w,2.5\n";

async function drop(page: Page, files: Record<string, string>) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** Presses the dialog's main button, which must be this one. */
async function confirm(page: Page, file: string, label: string) {
  const main = page.getByRole("dialog", { name: file }).locator("[data-tone=primary]");
  await expect(main).toHaveText(label);
  await main.click();
}

const points = (page: Page) => page.getByRole("group", { name: /^Chart: / }).getByRole("link");

test("traces dropped on the opening example run alone, and are known by their records", async ({
  bench,
  page,
}) => {
  await bench.open();
  await drop(page, { "app.out": reads(10), "b.out": reads(100) });
  await confirm(page, "app.out", "Run it alone");
  await confirm(page, "b.out", "Add to the script");
  const metrics = async () => JSON.parse(await bench.download("Download report")).metrics;
  expect(await metrics()).toMatchObject({ alarms: 0, "core.accesses": 110 });

  await drop(page, { "app (1).out": reads(10) });
  await expect(page.getByRole("dialog")).toContainText("the same records as app.out");
  await confirm(page, "app (1).out", "Run");
  await drop(page, { "app.out": reads(20) });
  await expect(page.getByRole("dialog")).toContainText("Its records differ");
  await expectAccessible(page);
  await confirm(page, "app.out", "Replace the old one");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await metrics()).toMatchObject({ "core.accesses": 120 });
  await bench.share();
  await expect(page.getByText("The link does not hold app.out, b.out.")).toBeVisible();
});

test("a block trace is compared across storage protections, and its link asks for it", async ({
  bench,
  page,
  browser,
}) => {
  await bench.open();
  await drop(page, { "disk.spc": BLOCKS });
  await confirm(page, "disk.spc", "Run it alone");
  await expect(bench.script).toContainText("trace disk.spc");
  await bench.button("Compare this scenario").click();
  await expect(page.getByLabel("Storage", { exact: true })).toHaveCount(2);
  const link = await bench.share();
  await expect(page.getByText("The link does not hold disk.spc.")).toBeVisible();

  const reader = new Workbench(await (await browser.newContext()).newPage());
  await reader.page.goto(link);
  const chooser = reader.page.waitForEvent("filechooser");
  await reader.button("Choose the file…").first().click();
  await (
    await chooser
  ).setFiles({ name: "x", mimeType: "text/plain", buffer: Buffer.from(BLOCKS) });
  await confirm(reader.page, "x", "Run");
  await expect(reader.page.getByRole("table", { name: "Metrics" })).toContainText(/response/i);
  await expect(reader.button("Choose the file…")).toHaveCount(0);
  await reader.page.context().close();
});

test("a new study runs each dropped trace alone, and a block trace by its response", async ({
  bench,
  page,
}) => {
  await page.goto("./#/studies/new");
  await drop(page, { "a.out": reads(10), "b.out": reads(100) });
  await confirm(page, "a.out", "Run it alone");
  await confirm(page, "b.out", "Compare the traces");
  await expect(points(page)).toHaveCount(2);
  await expect(page.getByRole("status", { name: "Progress" })).toContainText("Finished");
  const download = page.waitForEvent("download");
  await bench.choose("Export", /JSON/);
  const json = JSON.parse((await (await (await download).createReadStream()).toArray()).join(""));
  expect(json.points.map(({ metrics }) => metrics["core.accesses"])).toEqual([10, 100]);

  await drop(page, { "disk.spc": BLOCKS });
  await confirm(page, "disk.spc", "Run it alone");
  await expect(points(page)).toHaveCount(6);
  await expect(points(page).nth(1)).toHaveAccessibleName(/dm-crypt.*response.*: [\d.]+/i);
});

test("a study over files repeats only the runs whose file has changed", async ({ bench, page }) => {
  const study = `format = 1\npreset = "horus"\nscript = "trace {file}"
axis = { name = "file", values = ["a.out", "b.out"] }\nchart = { metric = "core.accesses" }`;
  const counts = [/a.out.*: 10$/, /b.out.*: 100$/];
  const expectCounts = async () => {
    for (const [at, count] of counts.entries())
      await expect(points(page).nth(at)).toHaveAccessibleName(count);
  };
  await page.goto("./#/studies");
  await drop(page, { "a.out": reads(10), "study.toml": study, "b.out": reads(100) });
  await expectCounts();

  let workers = 0;
  page.on("worker", () => workers++);
  await page.reload();
  await expectCounts();
  // The one that plans the study. A run would take another.
  expect(workers).toBe(1);

  await drop(page, { "a.out": reads(20) });
  await confirm(page, "a.out", "Replace the old one");
  counts[0] = /a.out.*: 20$/;
  await expectCounts();
  await bench.share();
  await expect(page.getByText("The link does not hold a.out, b.out.")).toBeVisible();
});

test("a trace that runs alone leaves a named study as it was", async ({ bench, page }) => {
  await page.goto("./#/studies/new");
  await bench.title.fill("Precious");
  await drop(page, { "a.out": reads(10) });
  await confirm(page, "a.out", "Run it alone");
  await expect(bench.title).toHaveValue("a.out");
  await bench.choose("File", "Saved work…");
  await bench.button("Rename a.out").click();
  await page.keyboard.type("Renamed\n");
  await expect(bench.title).toHaveValue("Renamed");
  await page.getByRole("link", { name: /Precious/ }).click();
  await expect(bench.title).toHaveValue("Precious");
  expect(await bench.download("Save study")).not.toContain("a.out");
});
