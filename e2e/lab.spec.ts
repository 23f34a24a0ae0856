import { expect } from "@playwright/test";
import { expectAccessible, test } from "./workbench.ts";

const goal = (page, name) => page.getByRole("listitem", { name });

test("from the home page, a design is broken, watched, mended and shared", async ({
  page,
  bench,
}) => {
  await page.goto("./");
  await page.getByRole("link", { name: "Design a scheme, and watch it break" }).click();
  await bench.button("Break it").click();
  await expect(goal(page, "Leak")).toContainText("Broken");
  await goal(page, "Leak").getByRole("button", { name: "Missing: Cipher" }).click();
  await page.getByLabel("Cipher", { exact: true }).last().selectOption("counter");
  await expect(page.getByRole("status", { name: "Search" })).toContainText("has changed");
  await expect(page.getByLabel("Costs", { exact: true })).toContainText("6.25%");

  await bench.button("Break it").click();
  await expect(goal(page, "Corrupt read")).toContainText("Broken in 2 moves");
  await expect(goal(page, "Leak")).toContainText("Unbroken so far");
  await expectAccessible(page);
  const link = await bench.share();

  await goal(page, "Corrupt read").getByRole("button", { name: "Watch the attack" }).click();
  const narration = page.getByRole("status", { name: "Narration" });
  await expect(async () => {
    await page.keyboard.press("ArrowRight");
    await expect(narration).toContainText("A missing part let it through: MAC", { timeout: 300 });
  }).toPass();
  await page.getByRole("link", { name: "Back to the lab" }).click();
  await expect(goal(page, "Corrupt read")).toContainText("Broken");

  await page.goto("about:blank");
  await page.goto(link);
  await expect(goal(page, "Corrupt read")).toContainText("Broken in 2 moves");
  await bench.button("See it in the security matrix").click();
  await expect(page.getByRole("link", { name: "Tamper, Your design: corrupt" })).toBeVisible();
});

test("a search can be stopped, and then says what it covered", async ({ page, bench }) => {
  await page.goto("./#/lab");
  await page.getByLabel("Start from").selectOption("bmt");
  await bench.button("Break it").click();
  await expect(goal(page, "Leak")).toContainText("Unbroken so far");
  await bench.button("Stop").click();
  await expect(page.getByRole("status", { name: "Search" })).toHaveText(/Stopped early/);
  await page.getByText("What was tried?").click();
  await expect(
    page.getByText(/Every sequence of up to \d moves? on line 0x40,/).first(),
  ).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(/secure/i);
});

test("a game is won with a hint, and comes back from its link", async ({ page, bench }) => {
  const make = async (verb, object) => {
    await page.getByRole("button", { name: verb, exact: true }).click();
    await page.getByRole("menuitem", { name: object, exact: true }).click();
  };
  const score = page.getByRole("status", { name: "Score" });
  await page.goto("./#/lab");
  await page.getByLabel("Start from").selectOption("ctr");
  await bench.button("Attack it yourself").click();
  await expect(score).toHaveText("0 moves so far. Par is 2 moves.");
  await make("tamper", "line 0x40");
  await expect(page.getByRole("list", { name: "Your moves" })).toHaveText("1. tamper");
  await bench.button("Hint").click();
  await expect(page.getByRole("status", { name: "Hint" })).toContainText("read line 0x40");
  await make("read", "line 0x40");
  await expect(score).toContainText("Broken in 2 moves");
  await expectAccessible(page);
  const link = await bench.share();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(score).toContainText("Broken in 2 moves");
});
