// A link is a stranger's program: whatever it holds, the page stays the user's.
import { expect } from "@playwright/test";
import { deflateSync } from "node:zlib";
import { scenarioText, test } from "./workbench.ts";

const linkTo = (text: string | Buffer, more = "") =>
  `./#/workbench?${more}s=${deflateSync(text).toString("base64url")}`;

test("a link that inflates hugely is refused by name, and the work stays", async ({
  bench,
  page,
}) => {
  await bench.open(linkTo(scenarioText("Mine", "read 0")));
  await expect(bench.title).toHaveValue("Mine");
  await bench.open(linkTo(Buffer.alloc(64 << 20, " ")));
  await expect(page.getByRole("alert")).toContainText("scenario limit of 1 MiB");
  await expect(bench.title).toHaveValue("Mine");
});

test("a link to a step that is hours away can be cancelled", async ({ bench }) => {
  const endless = scenarioText("Endless", "workload uniform count=1000000000000");
  await bench.open(linkTo(endless, "step=1000000000000&"));
  await bench.button("Cancel").click();
  await expect(bench.stage).toContainText("Cancelled in line 1");
  await bench.button("Step forward").click();
  await bench.expectStep(1);
});

test("a worker that does not answer a cancel is replaced", async ({ bench, page }) => {
  await bench.open(linkTo(scenarioText("Endless", "workload uniform count=1000000000000")));
  await expect(page.getByRole("progressbar")).toBeVisible();
  const [worker] = page.workers();
  const ended = worker.waitForEvent("close");
  await worker.evaluate('setTimeout(() => { for (;;); }), "stuck"');
  await bench.button("Cancel").click();
  await bench.script.fill("read 0");
  await ended;
  await expect(bench.stage).not.toContainText("Cancelled");
  await bench.button("Go to the end").click();
  await expect(bench.outcome).toContainText("Correct data");
});

test("a worker that dies twice loses no edit", async ({ bench, page }) => {
  await bench.open(linkTo(scenarioText("Sturdy", "read 0")));
  await bench.script.fill('write 0 "edited"\nread 0');
  for (const step of [1, 2]) {
    await bench.button("Step forward").click();
    await bench.expectStep(step);
    const [worker] = page.workers();
    const ended = worker.waitForEvent("close");
    await worker.evaluate(() => reportError(new Error("out of memory")));
    await ended;
  }
  await expect(page.getByRole("alert")).toContainText("Your work is intact");
  await bench.button("Restart").click();
  await expect(bench.script).toContainText("edited");
  await bench.button("Go to the end").click();
  await expect(bench.outcome).toContainText("Correct data");
});
