import { expect } from "@playwright/test";
import { test, type Workbench } from "./workbench.ts";

const SHIELD = 'storage.protection = "d-shield"';

const place = (bench: Workbench, key: string) => bench.stage.locator(`[data-place="${key}"]`);

/** Steps forward until the caption says this. */
async function stepTo(bench: Workbench, words: string) {
  while (!(await bench.caption.innerText()).includes(words)) {
    const step = await bench.step();
    await bench.slider.press("ArrowRight");
    await bench.expectStep(step + 1);
  }
}

async function expectAtEnd(bench: Workbench, outcome: RegExp) {
  await bench.goToEnd();
  await expect(bench.outcome).toContainText(outcome);
}

test("a read can be followed from the doorbell to the held completion", async ({ bench }) => {
  await bench.open();
  await bench.openScenario("One read", "disk read 5", SHIELD);
  await expectAtEnd(bench, /Correct data/);
  await bench.slider.press("Home");
  await bench.expectStep(0);
  await bench.showEveryStepOfTheMachine();

  await stepTo(bench, "rings the doorbell");
  await expect(place(bench, "submission-ring:0")).toHaveAccessibleName(/#0 R5/);
  await stepTo(bench, "The region table says");
  await expect(place(bench, "region-table:0")).toHaveAccessibleName(/#0 R5/);
  await stepTo(bench, "CMAC block CM0 is cached");
  await expect(place(bench, "cmac-cache:0")).toHaveAccessibleName(/CM0/);
  await stepTo(bench, "maps that to sector 5");
  await expect(place(bench, "block-buffer:0")).toHaveAccessibleName(/256 B/);
  await stepTo(bench, "holds the completion");
  await expect(place(bench, "completion-ring:0")).toHaveAccessibleName(/empty/);
  await stepTo(bench, "changes key");
  await stepTo(bench, "lets the completion");
  await expect(place(bench, "completion-ring:0")).toHaveAccessibleName(/#0 done/);
});

test("a replayed disk fools dm-integrity, and D-Shield catches it", async ({ bench }) => {
  const script = [
    'disk write 5 "balance=100"\nflush all\ncapture before disk',
    'disk write 5 "balance=5"\nflush all\nreplay before\ndisk read 5',
  ].join("\n");
  await bench.open();
  await bench.openScenario("A replayed disk", script, 'storage.protection = "dm-integrity"');
  await expectAtEnd(bench, /Old data accepted/);
  await bench.setting("Storage").selectOption("d-shield");
  await expectAtEnd(bench, /Alarm: detected/);
  await expect(place(bench, "sector:5")).toHaveAccessibleName(/tampered/);
});
