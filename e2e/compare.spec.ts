import { expect, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expectAccessible, test } from "./workbench.ts";

const offchip = (...args: string[]) =>
  String(execFileSync(process.execPath, ["dist/node/offchip.js", ...args], { stdio: "pipe" }));

const variant = (page: Page, letter: string) =>
  page.getByRole("region", { name: `Variant ${letter}` });
const outcome = (page: Page, letter: string) =>
  variant(page, letter).getByRole("status", { name: "Outcome" });
const metric = (page: Page, key: string) => page.locator(`[data-metric="${key}"]`);
const drawnSteps = (page: Page) =>
  page.locator("svg[data-step]").evaluateAll((all) => all.map((svg) => Number(svg.dataset.step)));

test("two variants keep in step, part where they should, and come back from a link", async ({
  page,
  bench,
}) => {
  await page.goto("./#/compare");
  await page.getByRole("link", { name: /Does a MAC stop a rollback/ }).click();
  const parting = bench.button("Outcomes part at line 7");
  await expect(parting).toBeVisible();

  for (let line = 1; line <= 3; line++) await bench.button("Next line").click();
  for (const letter of "AB") {
    await expect(variant(page, letter).getByRole("status", { name: "Caption" })).toContainText(
      /cop(y|ies)/,
    );
  }
  const [mac, tree] = await drawnSteps(page);
  expect(tree).toBeGreaterThan(mac!);

  await page.getByLabel("Speed").selectOption("1000");
  await bench.button("Play").click();
  await expect(bench.button("Replay")).toBeVisible();
  await expect(variant(page, "B")).toContainText("The script ends");

  await parting.click();
  await expect(variant(page, "A")).toContainText("an old value");
  await expect(outcome(page, "A")).toContainText("Old data accepted");
  await expect(outcome(page, "B")).toContainText("Alarm");
  await expect(
    page.getByRole("table", { name: "Settings that differ" }).getByRole("rowheader"),
  ).toHaveText([/memory\.protection/, /memory\.tree\.kind/]);
  await expectAccessible(page);

  const steps = await drawnSteps(page);
  const link = await bench.share();
  expect(link.length).toBeLessThan(1_000);
  await page.goto("about:blank");
  await page.goto(link);
  await expect.poll(() => drawnSteps(page)).toEqual(steps);
  await expect(bench.notices).toBeEmpty();

  await bench.button("Open A in the workbench").click();
  await expect(bench.setting("Memory")).toHaveValue("ctr-mac");
  await bench.expectStep(steps[0]!);
  await page.goBack();
  await expect.poll(() => drawnSteps(page)).toEqual(steps);
});

test("a workbench scenario is compared in one click, with the command line's numbers", async ({
  page,
  bench,
}) => {
  await bench.open();
  await bench.choose("Examples", "A tree stops the rollback");
  await bench.button("Compare this scenario").click();
  await expect(variant(page, "A").getByLabel("Memory", { exact: true })).toHaveValue("none");

  // Its `expect detected` fails on A, which is no error here.
  await expect(bench.button(/Outcomes part at line/)).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);

  const run = (protection: string) => {
    const args = ["run", "tree-stops-rollback", "--json", `--set=memory.protection=${protection}`];
    try {
      return JSON.parse(offchip(...args)).metrics;
    } catch (failed) {
      return JSON.parse(failed.stdout).metrics;
    }
  };
  const [plain, tree] = [run("none"), run("bmt")];
  for (const key of ["time_ns", "memory.requests", "memory.requests.tree"]) {
    const values = metric(page, key).locator("data");
    await expect(values.first()).toHaveAttribute("value", String(plain[key]));
    await expect(values.last()).toHaveAttribute("value", String(tree[key]));
  }
  const ratio = (value: number) => `${Number(value.toPrecision(3))}×`;
  await expect(metric(page, "time_ns")).toContainText(ratio(tree.time_ns / plain.time_ns));
  await page.getByLabel("Ratios to").selectOption("B");
  await expect(metric(page, "time_ns")).toContainText(ratio(plain.time_ns / tree.time_ns));

  const download = page.waitForEvent("download");
  await bench.button("Save as a study").click();
  const [study, out] = ["study.toml", "swept"].map((name) => test.info().outputPath(name));
  await (await download).saveAs(study!);
  offchip("sweep", study!, `--out=${out}`);
  const table = readFileSync(`${out}/results.csv`, "utf8");
  for (const { time_ns } of [plain, tree]) expect(table).toContain(String(time_ns));
});

test("a refused variant says why and is mended in a click, while the others run", async ({
  page,
  bench,
}) => {
  await page.goto("./#/compare/power-cut");
  await bench.button("Add variant").click();
  await expect(bench.button("Add variant")).toBeDisabled();
  const last = variant(page, "D");
  await last.getByLabel("On power loss").selectOption("sepencr");
  await expect(last.getByRole("alert")).toContainText("sepencr");
  await bench.button("Go to the end").click();
  await expect(outcome(page, "A")).toContainText("Correct data");

  await last.getByRole("button", { name: "Set Memory to Counter mode" }).click();
  await expect(outcome(page, "D")).toContainText("Correct data");
  await expect(variant(page, "A").getByLabel("Memory", { exact: true })).toHaveValue("bmt");

  await bench.button("Remove B").click();
  await bench.button("Vary").click();
  await page.getByRole("searchbox").fill("llc size");
  await page.getByRole("checkbox", { name: /LLC size/ }).check();
  await page.keyboard.press("Escape");
  const size = variant(page, "A").getByLabel("LLC size");
  await size.fill("lots");
  await size.press("Enter");
  await expect(variant(page, "A").getByRole("alert")).toContainText("lots");
  await size.fill("1 KiB");
  await size.press("Enter");
  await expect(metric(page, "drain.lines").locator("data").first()).toHaveText("16");

  await page.reload();
  await expect(size).toHaveValue("1 KiB");
  await bench.button("Script").click();
  await page
    .getByRole("textbox", { name: "Script" })
    .fill('write 0 "kept"\ncrash\nrecover\nread 0');
  await bench.button("Run").click();
  await expect(bench.button("Outcomes part at line 4")).toBeVisible();
});

test("every bundled comparison runs, and a link to none says so", async ({ page, bench }) => {
  for (const file of readdirSync("scenarios/comparisons")) {
    await page.goto(`./#/compare/${file.replace(/^\d+-|\.toml$/g, "")}`);
    const title = page.getByRole("heading", { level: 1 });
    await expect(title).toHaveText(
      /^title = "(.*)"/m.exec(readFileSync(`scenarios/comparisons/${file}`, "utf8"))![1]!,
    );
    await expect(metric(page, "time_ns").locator("data:not([value])")).toHaveCount(0);
    await expect(metric(page, "time_ns")).toContainText("×");
  }
  await page.goto("./#/compare/nothing");
  await expect(page.getByRole("alert")).toContainText("no comparison called “nothing”");
  await page.goto("./#/compare?n=400&s=eNp");
  await expect(page.getByRole("alert")).toContainText("cut short");
  await expect(bench.notices).toBeEmpty();
});

// What each design is known to stop, in the order of its table's rows.
const KNOWN = {
  Memory: {
    none: "leaked leaked corrupt corrupt stale stale leaked",
    tme: "hidden leaked corrupt corrupt stale stale leaked",
    "tme-mk": "hidden leaked corrupt corrupt stale stale hidden",
    ctr: "hidden hidden corrupt corrupt stale stale leaked",
    "ctr-mac": "hidden hidden detected detected stale stale leaked",
    merkle: "hidden hidden detected detected detected detected leaked",
    bmt: "hidden hidden detected detected detected detected leaked",
  },
  "Power loss": {
    adr: "lost hidden detected n/a lost",
    eadr: "intact hidden detected n/a detected",
    "eadr-plain": "intact leaked corrupt corrupt stale",
    sepencr: "intact hidden corrupt corrupt corrupt",
    "horus-slm": "intact hidden detected detected detected",
    "horus-dlm": "intact hidden detected detected detected",
  },
  Storage: {
    none: "leaked corrupt corrupt stale stale",
    "dm-crypt": "hidden corrupt corrupt stale stale",
    "dm-integrity": "hidden detected detected stale stale",
    "d-shield": "hidden detected detected detected detected",
    "d-shield-hyb": "hidden detected detected detected detected",
    "d-shield-pro": "hidden detected detected detected detected",
  },
  "The drive": {
    none: "leaked leaked leaked leaked",
    "plain-buffer": "hidden leaked leaked leaked",
    "encrypted-buffer": "hidden hidden leaked leaked",
    fessd: "hidden hidden leaked leaked",
  },
};

test("the matrix finds what each design is known to stop, and a cell opens at its alarm", async ({
  page,
  bench,
}) => {
  await page.goto("./#/compare/matrix");
  await expect(page.locator(".matrix")).toHaveAttribute("aria-busy", "false", { timeout: 60_000 });
  const found = await page.getByRole("table").evaluateAll((tables) => {
    const words = {};
    for (const table of tables) {
      const columns = (words[table.ariaLabel] = {});
      for (const { dataset, textContent } of table.querySelectorAll("tbody td")) {
        columns[dataset.choice] = `${columns[dataset.choice] ?? ""} ${textContent}`.trim();
      }
    }
    return words;
  });
  expect(found).toMatchObject(KNOWN);

  await page.getByRole("link", { name: "Roll back memory, Bonsai Merkle tree: detected" }).click();
  await expect(bench.caption).toContainText("root");
  await expect(bench.stage).toContainText("≠");
  await page.goBack();
  await page.getByRole("link", { name: "Roll back memory, Counter mode + MAC: stale" }).click();
  await expect(bench.outcome).toContainText("Old data accepted");
});

test("the comparisons and the matrix are accessible in both themes", async ({ page }) => {
  await page.goto("./#/compare");
  await expect(page.locator(".matrix")).toHaveAttribute("aria-busy", "false", { timeout: 60_000 });
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page);
});
