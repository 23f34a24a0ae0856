// The comparison on screen, kept in step with its runs and with the address.
import { createStore, type StoreApi } from "zustand/vanilla";
import { COMPARE, formatLink, parseLink, positionIn, WORKBENCH } from "../../client/link.ts";
import type { Position } from "../../client/position.ts";
import { InputError, inputError } from "../../client/problem.ts";
import type { Catalog, Problem, Study } from "../../client/protocol/index.ts";
import { holdsStudy, newId, type StudyContent } from "../../saved/entry.ts";
import { fromExample, resume, saveWork } from "../../saved/saving.ts";
import { linkedEntry } from "../../saved/store.ts";
import { anchorOnScreen } from "../../session/state.ts";
import type { NewTrace } from "../../traces/TraceDialog.tsx";
import { runsBlockTrace } from "../../traces/wanted.ts";
import { download } from "../../ui/download.ts";
import { dismiss, type Notice, notify } from "../../ui/notices.ts";
import { warnUnsaved } from "../../ui/storage.ts";
import { inBackground } from "../../worker/connection.ts";
import { BUNDLED_COMPARISONS } from "./bundled.ts";
import {
  type Changes,
  type Comparison,
  firstVariants,
  fromStudy,
  scenarioOf,
  testedBy,
  toStudy,
  withTrace,
} from "./comparison.ts";
import { liveRun, Lockstep } from "./lockstep.ts";

export interface Opened {
  comparison: Comparison;
  catalog: Catalog;
}

export interface DeskState {
  opened: Opened | null;
  /** Why the address could not be opened. */
  refusal: Problem[];
  /** The table of metrics lists those in which the variants agree, too. */
  showEqual: boolean;
}

/** Browsers limit how often a page may rewrite its address. */
const REWRITE_AFTER_MS = 400;

const DIFFERENT: Notice = {
  tone: "warning",
  title: "These results differ from the ones that were shared.",
  detail: "The link was made by another version of Offchip, or with other inputs.",
};

const contentOf = (comparison: Comparison): StudyContent => ({
  study: toStudy(comparison),
  isComparison: true,
});

/** Each history entry stands for one piece of work, so that a reload goes on saving to it. */
const workAtAddress = (): string | undefined =>
  (history.state as { comparison?: string } | null)?.comparison;

export class Desk {
  readonly lockstep = new Lockstep();
  readonly store: StoreApi<DeskState> = createStore<DeskState>(() => ({
    opened: null,
    refusal: [],
    showEqual: false,
  }));
  /** Counts the addresses opened, so that late answers about an earlier one are dropped. */
  #visit = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #sharedDigest: string | undefined;

  constructor() {
    this.lockstep.store.subscribe(({ playing, run }) => {
      clearTimeout(this.#timer);
      if (!playing) this.#timer = setTimeout(() => inBackground(this.#rewrite()), REWRITE_AFTER_MS);
      if (run?.progress.state === "finished") this.#checkDigest();
    });
  }

  async open(address: string): Promise<void> {
    const visit = ++this.#visit;
    this.store.setState({ opened: null, refusal: [] });
    try {
      const { page, packed, digest, ...link } = parseLink(address);
      const saved = link.params?.saved ? resume(linkedEntry(link.params.saved, holdsStudy)) : null;
      const opened = await this.#layOut(
        saved?.study ?? (await this.#read(page.slice(COMPARE.length + 1), packed)),
      );
      if (visit !== this.#visit) return;
      const work = saved?.id ?? workAtAddress() ?? fromExample(contentOf(opened.comparison)).id;
      history.replaceState({ comparison: work }, "");
      this.#sharedDigest = digest;
      this.store.setState({ showEqual: link.params?.equal !== undefined });
      this.#show(opened, positionIn(link));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (visit === this.#visit) this.store.setState({ refusal: error.problems });
    }
  }

  edit(change: Partial<Comparison>): void {
    const { opened } = this.store.getState();
    if (!opened) return;
    this.#sharedDigest = undefined;
    dismiss(DIFFERENT);
    // The description spoke of the comparison as it was.
    this.#show(
      { ...opened, comparison: { ...opened.comparison, description: "", ...change } },
      null,
    );
    this.#keep();
  }

  takeRatiosTo(base: number): void {
    const { opened } = this.store.getState();
    if (!opened) return;
    this.store.setState({ opened: { ...opened, comparison: { ...opened.comparison, base } } });
    this.#keep();
  }

  showEqual(showEqual: boolean): void {
    this.store.setState({ showEqual });
    inBackground(this.#rewrite());
  }

  changeVariant(index: number, changes: Changes): void {
    const variants = this.store.getState().opened?.comparison.variants ?? [];
    this.edit({ variants: variants.with(index, { ...variants[index], ...changes }) });
  }

  addTrace(trace: NewTrace): void {
    const { opened } = this.store.getState();
    if (!opened) return;
    // Back returns to the script that the trace replaces.
    if (trace.placement === "alone") history.pushState({ comparison: newId() }, "", location.href);
    this.edit(withTrace(opened.comparison, trace, opened.catalog));
  }

  /** For when a trace's file has come. */
  runAgain(script: string): void {
    const scenario = this.store.getState().opened?.comparison.scenario;
    if (scenario && script !== scenario.script) this.edit({ scenario: { ...scenario, script } });
    else for (const member of this.lockstep.members.getState()) member.retry();
  }

  async link(): Promise<string> {
    const { state } = this.lockstep;
    const at = state.arriving ? undefined : anchorOnScreen(state);
    const digest = this.#digest();
    const text = await this.#print();
    const packed = await this.lockstep.connection.call((core) => core.pack(text));
    const params = this.store.getState().showEqual ? { equal: "1" } : undefined;
    return formatLink({ page: COMPARE, packed, at, digest, params }, location.href);
  }

  async save(): Promise<void> {
    const title = this.store.getState().opened?.comparison.scenario.title ?? "";
    download(`${title} comparison`, "toml", await this.#print());
  }

  async openInWorkbench(index: number): Promise<void> {
    const comparison = this.store.getState().opened?.comparison;
    if (!comparison) return;
    const scenario = scenarioOf(comparison.scenario, comparison.variants[index] ?? {});
    const member = this.lockstep.members.getState()[index];
    const at = member && anchorOnScreen(member.state);
    const packed = await this.lockstep.connection.call((core) => core.packScenario(scenario));
    await this.#rewrite();
    location.assign(formatLink({ page: WORKBENCH, packed, at }));
  }

  close(): void {
    this.#visit++;
    this.store.setState({ opened: null });
    this.lockstep.close();
    clearTimeout(this.#timer);
  }

  #keep(): void {
    const [work, { opened }] = [workAtAddress(), this.store.getState()];
    if (work && opened && !saveWork(work, contentOf(opened.comparison))) warnUnsaved();
    inBackground(this.#rewrite());
  }

  async #read(name: string, packed: string | undefined): Promise<Study> {
    const { connection } = this.lockstep;
    const text =
      packed === undefined
        ? BUNDLED_COMPARISONS.get(name)
        : await connection.call((core) => core.unpack(packed));
    if (text === undefined) {
      const cause = `There is no comparison called “${name.slice(0, 40)}”.`;
      throw inputError(cause, "Copy the whole link again, or choose one of the others.");
    }
    return (await connection.call((core) => core.parseStudy(text))).study;
  }

  async #layOut(study: Study): Promise<Opened> {
    const { connection } = this.lockstep;
    const catalog = await connection.call((core) => core.catalog());
    const comparison = fromStudy(study, catalog);
    if (comparison.variants.length > 0) return { comparison, catalog };
    const { settings, lines } = await connection.call((core) => core.analyse(study.scenario));
    const valueOf = (key: string): string | undefined =>
      study.scenario.set[key] ?? settings[key]?.value;
    const { script } = study.scenario;
    const tested = testedBy(lines, await runsBlockTrace(connection, script));
    const variants = firstVariants(tested, catalog, valueOf);
    return { comparison: { ...comparison, variants }, catalog };
  }

  #show(opened: Opened, at: Position | null): void {
    const { scenario, variants } = opened.comparison;
    this.lockstep.loadAll(
      variants.map((changes) => scenarioOf(scenario, changes)),
      at,
    );
    this.store.setState({ opened });
  }

  async #print(): Promise<string> {
    const comparison = this.store.getState().opened?.comparison;
    if (!comparison) throw inputError("No comparison is open.", "Open one first.");
    return this.lockstep.connection.call((core) => core.printStudy(toStudy(comparison)));
  }

  async #rewrite(): Promise<void> {
    const [visit, { opened }] = [this.#visit, this.store.getState()];
    // Until it has arrived, the address holds the step that it is going to.
    if (!opened || (this.lockstep.state.arriving && this.#sharedDigest)) return;
    try {
      const address = await this.link();
      const current = visit === this.#visit && opened === this.store.getState().opened;
      if (current) history.replaceState(history.state, "", address);
    } catch (error) {
      // Too large for a link. Share says so when it is asked for one.
      if (!(error instanceof InputError)) throw error;
    }
  }

  /** The variants' digests, once all have run to their ends. */
  #digest(): string | undefined {
    const runs = this.lockstep.members.getState().map(({ state }) => liveRun(state));
    const finished = [this.lockstep.state.run, ...runs].every(
      (run) => run?.progress.state === "finished",
    );
    return finished ? runs.map((run) => run?.report.digest).join(".") : undefined;
  }

  #checkDigest(): void {
    const [shared, own] = [this.#sharedDigest, this.#digest()];
    this.#sharedDigest = undefined;
    if (shared && own && shared !== own) notify(DIFFERENT);
  }
}
