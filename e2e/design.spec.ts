import { expect } from "@playwright/test";
import { expectAccessible, test } from "./workbench.ts";

test("from the opening example, a part is changed, loses its promise, and is compared", async ({
  page,
}) => {
  await page.goto("./#/workbench");
  const parts = page.getByRole("group", { name: "The design's parts" });
  await parts.getByRole("button", { name: "Tree" }).click();
  const dialog = page.getByRole("dialog");
  const freshness = dialog.getByRole("listitem").filter({ hasText: "freshness" }).getByRole("img");
  await expect(freshness).toHaveAccessibleName("Promises");
  await dialog.getByLabel("Tree", { exact: true }).last().selectOption("none");
  await expect(freshness).toHaveAccessibleName("Does not promise");
  await dialog.getByLabel("Start from").selectOption("sgx");
  await expect(freshness).toHaveAccessibleName("Promises");
  await expect(dialog.getByRole("button", { name: /^Counters/ })).toContainText("8 × 56 bits");
  await dialog.getByLabel("Root", { exact: true }).selectOption("in-memory");
  await expect(freshness).toHaveAccessibleName("Does not promise");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Compare with the original" }).click();
  await expect(page.getByText("B no longer promises freshness.")).toBeVisible();
  await expect(page.getByRole("row", { name: /read 0x40/ })).toContainText(/detected.*stale/);
});
