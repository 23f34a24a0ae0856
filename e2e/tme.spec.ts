import { expect } from "@playwright/test";
import { expectAccessible, test, type Workbench } from "./workbench.ts";

const MULTI_KEY = 'memory.protection = "tme-mk"\nvm.page_size = 256';

async function runToEnd(bench: Workbench, title: string, script: string, set: string) {
  await bench.open();
  await bench.openScenario(title, script, set);
  await bench.goToEnd();
}

test("“View as” shows a shared page through each party's eyes", async ({ bench }) => {
  const script = `vm create ann
vm create bob
vm create eve
key program 9 hardware
page map ann 0x100 0x300 key=9
page share ann 0x100 bob 0x100
as ann
write 0 "diary"
write 0x100 "hello"
flush all`;
  await runToEnd(bench, "Shared", script, MULTI_KEY);
  const noise = "[0-9a-f]{8}";
  for (const [viewer, shared, own] of [
    ["ann", "hello", "diary"],
    ["bob", "hello", "no access"],
    ["eve", "no access", "no access"],
    ["hypervisor", "hello", "diary"],
    ["kernel", noise, noise],
    ["bus probe", noise, noise],
  ]) {
    await bench.button(new RegExp(`^View as ${viewer}:`)).click();
    await expect(bench.stage).toContainText(`seen by ${viewer}`);
    await expect(bench.button(new RegExp(`^Line 0x300: ${shared}$`))).toBeVisible();
    await expect(bench.button(new RegExp(`^Line 0x0: ${own}$`))).toBeVisible();
  }

  await bench.button(/^Line 0x0:/).click();
  await expect(bench.button("View as ann: diary")).toBeVisible();
  await expect(bench.button("View as bob: no access")).toBeVisible();
  await expectAccessible(bench.page);
});

test("under XTS the changed tiles of a picture are the plaintext's", async ({ bench }) => {
  await runToEnd(bench, "Picture", "picture locked 0", 'memory.protection = "tme"');
  const changed = (panel: string) =>
    bench.stage.locator(`[data-name="${panel}, changed"] path`).getAttribute("d");
  const outline = await changed("No encryption");
  expect(outline).toBeTruthy();
  expect(await changed("AES-XTS")).toBe(outline);
  expect(await changed("Counter mode")).not.toBe(outline);
});
