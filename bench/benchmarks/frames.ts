// How smoothly the page runs at paper scale. Chromium's own trace gives each task of the main thread.
import type { Page } from "@playwright/test";
import { max, sum } from "d3";
import type { Core } from "../../web/src/client/core.ts";
import { formatLink, packScenario, WORKBENCH } from "../../web/src/client/link.ts";
import { type Benchmark, type Measurement, scenarioOf } from "../benchmark.ts";
import { type Visit, visitSite } from "../site.ts";

const WATCH_MS = 5_000;
const LONG_TASK_MS = 50;
const DRAIN = "fill sparse\ncrash\nrecover";
const WORKLOAD = "workload zipf count=1000000 footprint=1GiB";
const ENDLESS = "workload zipf count=1000000000 footprint=1GiB";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds by the clock, and on the processor. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

interface Seen {
  frames: number;
  steps: number;
  ms: number;
}

/** Runs in the page. It counts frames and steps drawn, and with `scrub` drags the slider each frame. */
async function watch({ forMs, scrub }: { forMs: number; scrub: boolean }): Promise<Seen> {
  const slider = document.querySelector<HTMLInputElement>(".scrubber input");
  const seen = { frames: 0, steps: 0, ms: 0 };
  const start = performance.now();
  let drawn;
  while (seen.ms < forMs && !document.querySelector(".sweep-bar:not(:has(progress))")) {
    await new Promise(requestAnimationFrame);
    const step = document.querySelector(".stage > svg")?.getAttribute("data-step");
    seen.steps += Number(step !== drawn);
    seen.frames++;
    seen.ms = performance.now() - start;
    drawn = step;
    if (!scrub || !slider) continue;
    // Out to the end and back. React ignores a change that is made through `value`.
    slider.valueAsNumber = (1 - Math.abs(1 - (2 * seen.ms) / forMs)) * Number(slider.max);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return seen;
}

async function record({ browser, page }: Visit, act: () => Promise<Seen>): Promise<Measurement> {
  await browser.startTracing(page, { categories: ["toplevel"] });
  const { frames, steps, ms } = await act();
  const trace = JSON.parse(String(await browser.stopTracing())) as { traceEvents: TraceEvent[] };
  const threadOf = ({ pid, tid }: TraceEvent): string => `${pid}.${tid}`;
  const main = trace.traceEvents
    .filter(({ args }) => args?.name === "CrRendererMain")
    .map(threadOf);
  const tasks = trace.traceEvents.filter(
    (event) => event.name === "ThreadControllerImpl::RunTask" && main.includes(threadOf(event)),
  );
  const busy = tasks.map(({ tdur = 0 }) => tdur / 1000);
  return {
    "frames/s": (1000 * frames) / ms,
    "steps drawn/s": (1000 * steps) / ms,
    "ms a frame": sum(busy) / frames,
    "longest task ms": max(busy) ?? NaN,
    "by the clock": max(tasks, ({ dur = 0 }) => dur / 1000) ?? NaN,
    [`over ${LONG_TASK_MS} ms`]: busy.filter((time) => time > LONG_TASK_MS).length,
  };
}

async function openRun(core: Core, { page, address }: Visit, script: string): Promise<void> {
  const packed = packScenario(core, scenarioOf("horus", script, {}));
  await page.goto(formatLink({ page: WORKBENCH, packed }, address));
  await page.getByRole("textbox", { name: "Script" }).waitFor();
  if (script !== ENDLESS) await page.getByText(/^Step 0 of [1-9][\d,]*$/).waitFor();
}

const watchIn = (page: Page, scrub: boolean, forMs = WATCH_MS): Promise<Seen> =>
  page.evaluate(watch, { forMs, scrub });

/** From the middle of what has been computed. */
function play(core: Core, script: string, speed: number): Promise<Measurement> {
  return visitSite("block", async (visit) => {
    const { page } = visit;
    await openRun(core, visit, script);
    const slider = page.getByRole("slider", { name: "Step" });
    const middle = Math.floor(Number(await slider.getAttribute("max")) / 2);
    await slider.fill(String(middle));
    await page.locator(`.stage > svg[data-step="${middle}"]`).waitFor();
    await page.getByLabel("Speed").selectOption(String(speed));
    await page.getByRole("button", { name: "Play", exact: true }).click();
    return record(visit, () => watchIn(page, false));
  });
}

function scrub(core: Core, script: string): Promise<Measurement> {
  return visitSite("block", async (visit) => {
    await openRun(core, visit, script);
    return record(visit, () => watchIn(visit.page, true));
  });
}

/** From the click on its card until its last run is drawn, or for half a minute. */
function sweep(shelf: string, name: string): Promise<Measurement> {
  return visitSite("block", async (visit) => {
    const { page, address } = visit;
    await page.goto(formatLink({ page: shelf }, address));
    const card = page.locator(`a[href$="/${name}"]`);
    await card.waitFor();
    return record(visit, async () => {
      await card.dispatchEvent("click");
      return watchIn(page, false, 30_000);
    });
  });
}

export default {
  title:
    "The page's main thread in Chromium at 1280 by 720, with the horus preset or a bundled sweep",
  cases: {
    "play drain 4x": (core) => play(core, DRAIN, 4),
    "play drain 10,000x": (core) => play(core, DRAIN, 10_000),
    "play workload 10,000x": (core) => play(core, WORKLOAD, 10_000),
    "play while computing 100x": (core) => play(core, ENDLESS, 100),
    "scrub drain": (core) => scrub(core, DRAIN),
    "scrub workload": (core) => scrub(core, WORKLOAD),
    "sweep study": () => sweep("studies", "metadata-caches"),
    "sweep paper": () => sweep("papers", "horus"),
  },
} satisfies Benchmark;
