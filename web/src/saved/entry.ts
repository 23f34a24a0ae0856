// What the browser keeps of a piece of work. Nothing here needs the core.
import { COMPARE, formatLink, STUDIES, WORKBENCH } from "../client/link.ts";
import type { Scenario, Study } from "../client/protocol/index.ts";

export interface ScenarioContent {
  readonly scenario: Scenario;
  /** The file that it was opened from, whose comments a save keeps. */
  readonly text?: string;
}

export interface StudyContent {
  readonly study: Study;
  /** The file as the user last wrote it, comments and mistakes included. */
  readonly text?: string;
  /** Which of the two holds changes that the other lacks. */
  readonly ahead?: "text" | "form";
  /** It opens side by side. */
  readonly isComparison?: true;
}

export interface AssignmentContent {
  readonly assignment: string;
}

export type Content = ScenarioContent | StudyContent | AssignmentContent;
export type Kind = "scenario" | "lesson" | "study" | "comparison" | "assignment";

export interface Entry<Held extends Content = Content> {
  readonly id: string;
  readonly content: Held;
  /** Differs after every save, so that a tab can tell when another has written. */
  readonly revision: string;
  /** In milliseconds since 1970. Work from before dates were kept has 0 or less, for its order. */
  readonly savedAt: number;
  /** Given in the list. It stands for the title until that is next edited. */
  readonly name?: string;
  /** The example, for as long as this is only a tweak of it. */
  readonly tweakOf?: Content;
}

export const newId = (): string => Math.random().toString(36).slice(2);

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function holdsScenario(value: unknown): value is ScenarioContent {
  const { scenario } = (value ?? {}) as { scenario?: Partial<Scenario> };
  if (!scenario?.set) return false;
  const { title, preset, seed, script, set } = scenario;
  return [title, preset, seed, script, ...Object.values(set)].every(
    (text) => typeof text === "string",
  );
}

export function holdsStudy(value: unknown): value is StudyContent {
  const { study } = (value ?? {}) as Partial<StudyContent>;
  return Array.isArray(study?.axes) && holdsScenario(study);
}

export function holdsAssignment(value: unknown): value is AssignmentContent {
  return typeof (value as Partial<AssignmentContent> | null)?.assignment === "string";
}

export function isEntry(value: unknown): value is Entry {
  const { id, content, savedAt } = (value ?? {}) as Partial<Entry>;
  const isHeld = holdsScenario(content) || holdsStudy(content) || holdsAssignment(content);
  return isHeld && typeof id === "string" && Number.isFinite(savedAt);
}

export function kindOf(content: Content): Kind {
  if ("assignment" in content) return "assignment";
  if ("study" in content) return content.isComparison ? "comparison" : "study";
  return /^[ \t]*(say|ask)\b/im.test(content.scenario.script) ? "lesson" : "scenario";
}

export function titleOf(content: Content): string {
  if ("study" in content) return content.study.scenario.title;
  if ("scenario" in content) return content.scenario.title;
  // An assignment is kept as text, which may not be TOML yet.
  const [, basic, literal] =
    /^\s*title\s*=\s*(?:"((?:\\.|[^"\\\n])*)"|'(.*?)')/m.exec(content.assignment) ?? [];
  return basic?.replace(/\\(["\\])/g, "$1") ?? literal ?? "";
}

export const nameOf = ({ name, content }: Entry): string =>
  name ?? (titleOf(content).trim() || `Untitled ${kindOf(content)}`);

/** With the name as its title, where the title is not in a text that only the core can read. */
export function namedContent<Held extends Content>({ name, content }: Entry<Held>): Held {
  const held: Content = content;
  if (name === undefined) return content;
  if ("scenario" in held) return { ...content, scenario: { ...held.scenario, title: name } };
  if (!("study" in held) || held.ahead === "text") return content;
  const study = { ...held.study, scenario: { ...held.study.scenario, title: name } };
  return { ...content, study, ahead: "form" };
}

const EDITORS: Record<Kind, string> = {
  scenario: WORKBENCH,
  lesson: WORKBENCH,
  study: STUDIES,
  comparison: COMPARE,
  assignment: "homework/write",
};

/** Opens it for editing, in this browser only. */
export const linkToEntry = ({ id, content }: Entry): string =>
  formatLink({ page: EDITORS[kindOf(content)], params: { saved: id } });
