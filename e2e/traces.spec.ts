import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import { expectAccessible, test, Workbench } from "./workbench.ts";

/** A loop that copies one array to another, as lackey would log it. */
function copyLoop(count: number) {
  const line = (op: string, address: number) => `${op} ${address.toString(16)},8\n`;
  const turn = (at: number) =>
    line("I ", 0x401000) + line(" L", 0x7ffe00000000 + at * 72) + line(" S", 0x600000 + at * 8);
  return Array.from({ length: count }, (_, at) => turn(at)).join("");
}

async function drop(page: Page, name: string, contents: string | Buffer) {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const bytes = Uint8Array.from(atob(base64!), (letter) => letter.charCodeAt(0));
      const transfer = new DataTransfer();
      transfer.items.add(new File([bytes], name!));
      return transfer;
    },
    [name, Buffer.from(contents).toString("base64")],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  return page.getByRole("dialog", { name });
}

const downloadReport = async (bench: Workbench) =>
  JSON.parse(await bench.download("Download report"));

test("a dropped trace runs as on the command line, and survives a reload and a link", async ({
  bench,
  page,
  browser,
}, info) => {
  const trace = gzipSync(copyLoop(500));
  await bench.open();
  await bench.openScenario("Mine", "", 'memory.protection = "bmt"', "horus");
  const dialog = await drop(page, "copy loop.gz", trace);
  await expect(dialog).toContainText("valgrind lackey (detected)");
  await expect(dialog).toContainText(/Records\s*1,500\s*Reads\s*500\s*Writes\s*500/);
  await expect(dialog).toContainText("get frames at random");
  await expectAccessible(page);
  await bench.button("Add to the script").click();
  await expect(bench.script).toContainText(/trace "copy loop.gz" id=\w{8}/);

  const report = await downloadReport(bench);
  await bench.seek(700);
  const caption = await bench.caption.innerText();
  const link = await bench.share();
  const path = info.outputPath("copy loop.gz");
  writeFileSync(path, trace);
  const command = ["dist/node/offchip.js", "run", link, "--trace", path, "--json"];
  expect(JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" }))).toEqual(report);

  await page.reload();
  await bench.expectStep(700);
  const restarted = page.waitForEvent("worker");
  await page.workers()[0]!.evaluate(
    () =>
      void setTimeout(() => {
        throw new Error("a trap");
      }),
  );
  await restarted;
  expect(await downloadReport(bench)).toEqual(report);

  const reader = new Workbench(await (await browser.newContext()).newPage());
  await reader.open(link);
  await expect(reader.stage).toContainText("This run needs the trace file copy loop.gz");
  await reader.page.reload();
  await expect(reader.stage).toContainText("This run needs the trace file");
  const other = await drop(reader.page, "other.txt", copyLoop(499));
  await expect(other).toContainText("This is not the trace that the script was written for");
  await reader.button("Cancel").click();
  const chooser = reader.page.waitForEvent("filechooser");
  await reader.button("Choose the file…").click();
  await (
    await chooser
  ).setFiles({ name: "unpacked.txt", mimeType: "text/plain", buffer: Buffer.from(copyLoop(500)) });
  await reader.button("Run").click();
  await reader.expectStep(700);
  await expect(reader.caption).toHaveText(caption, { useInnerText: true });
  await reader.page.context().close();
});

test("an unclear file is explained, and can be corrected or mapped", async ({ bench, page }) => {
  await bench.open();
  await bench.openScenario("Mine", "");
  const ambiguous = await drop(page, "two.txt", "0 4096\n1 8192\n");
  await expect(ambiguous).toContainText("The format is ambiguous");
  await expect(bench.button("Add to the script")).toBeDisabled();
  await ambiguous.getByLabel("Format").selectOption("dinero");
  await expect(ambiguous).toContainText(/Reads\s*1\s*Writes\s*1/);
  await bench.button("Cancel").click();

  const table = await drop(
    page,
    "mine.csv",
    "who;address;what\na;64;load\nb;128;store\nc;192;hop\n",
  );
  await bench.button("Map the columns").click();
  await table.getByLabel("Column 3 holds").selectOption("op");
  await expect(table).toContainText('Line 4: Column 3 is "hop"');
  await expectAccessible(page);
  await table.getByLabel("Bad lines").selectOption("skip");
  await expect(table).toContainText("Skipped bad lines: 1 line, from line 4.");
  await bench.button("Add to the script").click();
  await expect(bench.script).toContainText("trace mine.csv columns=-,address,op bad=skip");
});

test("a bundled trace is fetched only once it is chosen", async ({ bench, page }) => {
  const fetched: string[] = [];
  page.on("request", (request) => request.url().endsWith(".gz") && fetched.push(request.url()));
  await bench.open();
  await bench.openScenario("Mine", "", "", "horus");
  expect(fetched).toEqual([]);
  await bench.choose("File", /^sort/);
  await expect(page.getByRole("dialog")).toContainText(/Records\s*200,000/);
  await bench.button("Add to the script").click();
  await expect(bench.script).toHaveText("trace sort");
  await bench.loaded();
  await expect.poll(() => bench.step()).toBeGreaterThan(1);
  await bench.seek(50);
  await page.reload();
  await bench.expectStep(50);
});
