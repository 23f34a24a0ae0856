// What a student does in a lesson, for the browser tests.
import { expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";

const outline = JSON.parse(readFileSync("scenarios/course.json", "utf8"));

export const LESSON_NAMES: string[] = outline.chapters.flatMap(({ lessons }) =>
  lessons.map(({ name }) => name),
);

const BUSY_LESSON = ".lesson[aria-busy=true]";

export class Student {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  get guide() {
    return this.page.getByRole("region", { name: "Lesson" });
  }

  get narration() {
    return this.page.getByRole("status", { name: "Narration" });
  }

  get choices() {
    return this.page.getByRole("group", { name: "Your prediction" }).getByRole("button");
  }

  get answer() {
    return this.page.getByRole("status", { name: "Answer" });
  }

  get summary() {
    return this.page.getByRole("region", { name: "Summary" });
  }

  get onward() {
    return this.page.getByRole("button", { name: /^(Start|Next|Skip ahead|Show me)$/ });
  }

  async open(name: string) {
    await this.page.goto(`./#/lessons/${name}`);
    // One lesson first drains a paper's whole machine.
    await expect(this.onward).toHaveText("Start", { timeout: 90_000 });
  }

  /** Goes on until a question waits. */
  async reachQuestion(press = () => this.page.keyboard.press("ArrowRight")) {
    const isAsking = async () => (await this.narration.innerText()).includes("What happens next?");
    await expect(this.onward).toBeVisible();
    while (!(await isAsking())) {
      await press();
      // One press too many would play the question, so each is drawn before the next.
      await this.page.waitForFunction((busy) => !document.querySelector(busy), BUSY_LESSON);
    }
    await expect(this.choices.first()).toBeVisible();
  }

  /** Presses the onward button until the summary shows, and lets each step be drawn. */
  async finish() {
    await this.page.evaluate(async (busy) => {
      const pause = () => new Promise((resolve) => setTimeout(resolve));
      for (;;) {
        const button = document.querySelector<HTMLElement>(".guide-onward > button + button");
        if (!button) return;
        button.click();
        do await pause();
        while (document.querySelector(busy));
      }
    }, BUSY_LESSON);
    await expect(this.summary).toBeVisible();
  }
}
