import { expect } from "@playwright/test";
import { expectAccessible, test } from "./workbench.ts";

test("the stage shows a MAC closing a row of data, and the metrics name the bottleneck", async ({
  bench,
}) => {
  await bench.open();
  const set = 'memory.protection = "ctr-mac"\nmemory.channels = 1';
  await bench.openScenario("Rows", "read 0\nread 0x40\nread 0x200", set, "server");
  await bench.goToEnd();
  await expect(bench.stage).toContainText("4 cores");
  await expect(bench.stage).toContainText(/data closed/i);
  await expect(bench.stage).toContainText("Row conflict");
  await expectAccessible(bench.page);

  await bench.openScenario("Busy", "workload uniform cores=4", set, "server");
  await bench.details.getByRole("tab", { name: "Metrics" }).click();
  await expect(bench.details).toContainText("The memory buses are busy");
});
