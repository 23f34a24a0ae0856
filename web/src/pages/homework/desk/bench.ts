import { createStore, type StoreApi } from "zustand/vanilla";
import {
  type Attempt,
  NO_ATTEMPT,
  scenarioOf,
  Template,
} from "../../../client/homework/attempt.ts";
import type { Scenario, Task } from "../../../client/protocol/index.ts";
import { notify } from "../../../ui/notices.ts";
import { FROM_THE_START, Workspace } from "../../../workspace/workspace.ts";
import type { Folder } from "./folder.ts";

/** The workbench's workspace, holding one task: new lines go into a gap, and edits into the folder. */
export class TaskBench extends Workspace {
  readonly task: Task;
  readonly template: Template;
  /** The gap that the buttons add to. */
  readonly gap: StoreApi<number> = createStore(() => 0);
  readonly #folder: Folder;

  constructor(folder: Folder, task: Task) {
    super();
    this.#folder = folder;
    this.task = task;
    this.template = new Template(task);
  }

  /** Returns the function that stops it. */
  start(): () => void {
    const { task } = this;
    const saved = (): Scenario => scenarioOf(task, this.#folder.attemptAt(task));
    this.open(saved(), FROM_THE_START, task.name);
    const stops = [
      this.store.subscribe(
        ({ work }) => work && this.#folder.change(task, this.#partsOf(work.scenario)),
      ),
      // Another tab has changed the attempt.
      this.#folder.store.subscribe((pages, before) => {
        if (pages.get(task)?.attempt === before.get(task)?.attempt || !this.work) return;
        const [theirs, ours] = [saved(), this.work.scenario].map((scenario) =>
          JSON.stringify(this.#partsOf(scenario)),
        );
        if (theirs !== ours) this.edit(saved());
      }),
      () => this.session.close(),
    ];
    return () => stops.forEach((stop) => stop());
  }

  override append(lines: string): void {
    const gaps = this.template.gapsIn(this.work?.scenario.script ?? "") ?? [];
    const chosen = this.gap.getState();
    const before = gaps[chosen]?.trimEnd();
    if (before === undefined)
      return notify({ tone: "remark", title: "This task takes no lines of yours." });
    const filled = gaps.with(chosen, (before && `${before}\n`) + lines.trimEnd());
    const own = this.template.layOut(filled).filter(({ gap }) => gap === chosen);
    const line = own.at(-lines.trimEnd().split("\n").length)?.number ?? 1;
    this.edit({ script: this.template.script(filled) }, { at: { line, offset: 0 }, play: true });
  }

  override act(lines: string): void {
    this.append(lines);
  }

  /** The form clears a setting to choose the preset's value, which here must override the task's. */
  override changeSettings(values: Record<string, string | null>): void {
    const { settings } = this.session.state.review?.analysis ?? {};
    const allowed = Object.entries(values).filter(([key]) => this.task.unlock.includes(key));
    const given = this.task.source.scenario.set;
    const spelt = allowed.map(([key, value]) => [
      key,
      value ?? (key in given ? (settings?.[key]?.presetValue ?? null) : null),
    ]);
    super.changeSettings(Object.fromEntries(spelt) as typeof values);
  }

  reset(): void {
    this.edit(scenarioOf(this.task, NO_ATTEMPT), FROM_THE_START);
  }

  #partsOf({ script, set }: Scenario): Pick<Attempt, "gaps" | "set"> {
    const given = this.task.source.scenario.set;
    const changed = Object.entries(set).filter(([key, value]) => value !== given[key]);
    return { gaps: this.template.gapsIn(script) ?? [], set: Object.fromEntries(changed) };
  }
}
