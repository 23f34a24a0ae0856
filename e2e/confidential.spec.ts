import { expect } from "@playwright/test";
import { Student } from "./lessons.ts";
import { expectAccessible, test } from "./workbench.ts";

const SHOP = 'vm create shop size=512\nas shop\nwrite 0x100 "card 4921"\nflush all\nread 0';

for (const [design, headline] of [
  ["sev", "Corrupt data accepted"],
  ["sev-snp", "Blocked by access control"],
]) {
  test(`a page is remapped by hand under ${design}`, async ({ bench }) => {
    await bench.open();
    const set = `memory.protection = "${design}"\nvm.page_size = "256 B"`;
    await bench.openScenario("Shop", SHOP, set);
    await bench.goToEnd();
    await bench.stage.getByRole("button", { name: /page 0x0 of shop/ }).click();
    await bench.details.getByRole("button", { name: "Point it at 0x100" }).click();
    await expect(bench.script).toContainText("page remap shop 0x0 0x100");
    await bench.details.getByRole("button", { name: "Read as this VM" }).click();
    await bench.goToEnd();
    await expect(bench.page.getByText(headline).first()).toBeVisible();
    await expectAccessible(bench.page);
  });
}

test("the chapter ends on every product against every attack", async ({ page }) => {
  const student = new Student(page);
  await student.open("price-of-scale");
  await expect(async () => {
    await page.keyboard.press("ArrowRight");
    await expect(student.summary).toBeVisible({ timeout: 300 });
  }).toPass({ intervals: [0] });
  const table = student.summary.getByRole("table", { name: "A hostile cloud" });
  await table.scrollIntoViewIfNeeded();
  await expect(table).toBeInViewport({ ratio: 0.3 });
  await table.getByRole("link", { name: /Battering RAM.*SEV-SNP: stale/ }).click();
  await expect(page.getByText("Old data accepted").first()).toBeVisible();
});

test("the lab prices SEV, and finds the remap", async ({ page }) => {
  await page.goto("./#/lab");
  await page.getByLabel("Start from").selectOption("sev");
  await expect(page.getByLabel("Costs", { exact: true })).toContainText(/Slowdown[\d.]+×/);
  await page.getByRole("button", { name: "Break it" }).click();
  await expect(page.getByRole("list", { name: "Goals" })).toContainText("remap");
});
