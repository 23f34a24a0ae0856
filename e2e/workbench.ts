// What a user does on the workbench, for the browser tests.
import { test as base, expect, type Page } from "@playwright/test";
import axe from "axe-core";
import { readFile } from "node:fs/promises";

export class Workbench {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  get script() {
    return this.page.getByRole("textbox", { name: "Script" });
  }

  get title() {
    return this.page.getByRole("textbox", { name: "Title" });
  }

  get slider() {
    return this.page.getByRole("slider", { name: "Step" });
  }

  get caption() {
    return this.page.getByRole("status", { name: "Caption" });
  }

  get outcome() {
    return this.page.getByRole("status", { name: "Outcome" });
  }

  get stage() {
    return this.page.getByRole("region", { name: "Stage" });
  }

  get details() {
    return this.page.getByRole("region", { name: "Details" });
  }

  get notices() {
    return this.page.getByRole("region", { name: "Notices" });
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** One of the buttons under the script. */
  tryButton(name: string) {
    return this.page
      .getByRole("group", { name: "Add to the script" })
      .getByRole("button", { name });
  }

  setting(label: string) {
    return this.page.getByRole("region", { name: "Scenario" }).getByLabel(label, { exact: true });
  }

  async open(address = "./#/workbench") {
    await this.page.goto(address);
    await expect(this.script).toBeVisible();
  }

  /** Waits until the scenario, as last changed, has taken the place of the run before it. */
  async loaded() {
    await expect(this.stage).toHaveAttribute("aria-busy", "false");
  }

  /** Waits until the scenario, as last changed, has been played or moved to its end. */
  async expectEnd() {
    await this.loaded();
    await expect(this.caption).toContainText("The script ends");
  }

  async showEveryStepOfTheMachine() {
    await this.slider.press("d");
    await this.stage.getByRole("button", { name: "Machine", exact: true }).click();
  }

  async goToEnd() {
    await this.slider.press("End");
    await this.expectEnd();
  }

  /** Drags the slider, which can go only as far as the run has come. */
  async seek(step: number) {
    await this.loaded();
    await expect.poll(() => this.steps()).toBeGreaterThanOrEqual(step);
    await this.slider.fill(String(step));
    await this.expectStep(step);
  }

  async steps() {
    return Number(await this.slider.getAttribute("max"));
  }

  async step() {
    return Number(await this.slider.inputValue());
  }

  /** Waits until the stage has drawn that step. */
  async expectStep(step: number) {
    await expect(this.stage.locator("svg[data-step]")).toHaveAttribute("data-step", String(step));
  }

  async choose(menu: string, item: string | RegExp) {
    await this.button(menu).click();
    await this.page.getByRole("menuitem", { name: item }).first().click();
  }

  async openFile(name: string, contents: string | Buffer) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.choose("File", "Open…");
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
  }

  /** Opens a scenario, and waits for its run or its refusal. */
  async openScenario(title: string, script: string, set = "", preset = "classroom") {
    await this.openFile("test.toml", scenarioText(title, script, set, preset));
    await expect(this.title).toHaveValue(title);
    await this.loaded();
  }

  /** The text of the file that an item of a menu gives. */
  async download(item: string, menu = "File") {
    const download = this.page.waitForEvent("download");
    await this.choose(menu, item);
    return readFile(await (await download).path(), "utf8");
  }

  async share() {
    await this.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    // The notice of an earlier link may still be there, so only the clipboard tells that this one came.
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.button("Share").click();
    await expect(this.notices).toContainText("Link copied");
    const copied = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(copied).not.toBe("");
    return copied();
  }
}

export function scenarioText(title: string, script: string, set = "", preset = "classroom") {
  return `format = 1\ntitle = "${title}"\npreset = "${preset}"\nscript = '''\n${script}\n'''\n[set]\n${set}\n`;
}

export async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  // Half-faded text would be reported as lacking contrast.
  await page.evaluate(() => document.getAnimations().forEach((animation) => animation.cancel()));
  const { violations } = await page.evaluate(() =>
    (window as unknown as { axe: typeof axe }).axe.run(),
  );
  expect(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(" | ")}`),
  ).toEqual([]);
}

/** Any error in the page fails the test. */
export const test = base.extend<{ bench: Workbench }>({
  bench: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await use(new Workbench(page));
    expect(errors).toEqual([]);
  },
});
